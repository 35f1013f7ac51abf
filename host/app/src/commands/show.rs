//! `diorama show` and `diorama source`.

use anyhow::Result;
use diorama_tree::{Node, Role, RowId, Value};

use super::{Context, one_line};
use crate::cli::Place;

/// Rows of a table, or series of a chart, that the outline lists.
pub const LISTED_ROWS: usize = 20;

pub async fn tree(context: &Context, place: &Place, json: bool) -> Result<()> {
    let tree = context.tree(place).await?;
    if json {
        return context.print(format_args!("{:#}", tree.to_json()));
    }
    let mut lines = Vec::new();
    tree.children
        .iter()
        .for_each(|node| outline(node, 0, &mut lines));
    context.print(lines.join("\n"))
}

fn outline(node: &Node, depth: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    let mut line = format!("{} {}", node.role_name, node.label)
        .trim_end()
        .to_owned();
    let mut rows = Vec::new();
    match (node.role(), &node.value) {
        (Some(Role::Chart), series) => {
            let describe = |it: &Value| {
                format!(
                    "{}: {} points",
                    it.field("name"),
                    it.field("points").items().len()
                )
            };
            rows.extend(series.items().iter().map(describe));
        }
        (Some(Role::Error), _) => {
            line += &format!(
                ": {}",
                node.first_error()
                    .map(|it| it.to_string())
                    .unwrap_or_default()
            )
        }
        (Some(Role::Table | Role::Canvas), Value::List(items)) => {
            let selected = RowId::all_in(node.property("selected"));
            let mark = |at: usize| {
                if node
                    .rows()
                    .get(at)
                    .is_some_and(|row| selected.contains(&row.id))
                {
                    " (selected)"
                } else {
                    ""
                }
            };
            let numbered = items
                .iter()
                .enumerate()
                .map(|(at, row)| format!("{:>2}. {row}{}", at + 1, mark(at)));
            rows.extend(numbered.take(LISTED_ROWS));
        }
        (Some(Role::Page | Role::Dialog), _) if !node.property("open").is_true() => {
            line += " (closed)"
        }
        (Some(Role::Metric), _) if let Value::Text(text) = node.property("text") => {
            line += format!(": {text} {}", node.property("unit")).trim_end()
        }
        (Some(Role::Shader | Role::Frame), values) if values.entries().is_empty() => {}
        (_, Value::None) => {}
        (_, value) => line += format!(": {value} {}", node.property("unit")).trim_end(),
    }
    if let Some(change) = ["change_text", "change"]
        .map(|it| node.property(it))
        .into_iter()
        .find(|it| **it != Value::None)
    {
        line += &format!(" (change: {change})");
    }
    let more = node
        .rows()
        .len()
        .max(node.value.items().len())
        .saturating_sub(rows.len());
    if more > 0 && !rows.is_empty() {
        rows.push(format!("and {more} more"));
    }
    if node.role().is_some_and(Role::is_target) {
        line += &format!(
            "  [{}]{}",
            node.id,
            if node.is_disabled() { " disabled" } else { "" }
        );
    }
    lines.push(format!("{indent}{}", one_line(line)));
    lines.extend(
        rows.iter()
            .map(|row| format!("{indent}  {}", one_line(row))),
    );
    node.children
        .iter()
        .for_each(|child| outline(child, depth + 1, lines));
}

pub fn source(context: &Context, place: &Place) -> Result<()> {
    let (world, at) = context.open_at(place)?;
    let program = world.program_at(at.unwrap_or(world.head().event))?;
    context.print(program.strip_suffix('\n').unwrap_or(&program))
}
