//! What the history calls an action.

use diorama_tree::{Action, CanvasEvent, Node, Role, RowId, TableAction, Value};

/// Characters of a value that go into a summary.
const LENGTH: usize = 60;

fn short(value: impl ToString) -> String {
    let text = value.to_string().replace(char::is_control, " ");
    let more = if text.chars().count() > LENGTH {
        "…"
    } else {
        ""
    };
    format!("{text:.LENGTH$}{more}")
}

pub fn summary(control: &Node, action: &Action) -> String {
    let name = control.name();
    let Some(value) = &action.value else {
        return format!(
            "{} {name}",
            if control.is(Role::Dialog) {
                "Close"
            } else {
                "Press"
            }
        );
    };
    if let Some(action) = TableAction::of(value).filter(|_| control.is(Role::Table)) {
        return on_table(control, action);
    }
    match (control.role(), value.is_true()) {
        (Some(Role::Timer), _) => "The timer ran".to_owned(),
        (Some(role), _) if role.is_scene() => match CanvasEvent::read(value) {
            Ok(CanvasEvent::Key(key)) => format!("Press {key} in {name}"),
            Ok(CanvasEvent::Pointer("drag" | "release", _)) => format!("Drag in {name}"),
            _ => format!("Click in {name}"),
        },
        (Some(Role::Checkbox), true) => format!("Tick {name}"),
        (Some(Role::Checkbox), false) => format!("Untick {name}"),
        (Some(Role::Toggle), true) => format!("Turn on {name}"),
        (Some(Role::Toggle), false) => format!("Turn off {name}"),
        _ if value.to_string().is_empty() => format!("Clear {name}"),
        _ => format!(
            "Set {name} to {}",
            short(value.get("name").unwrap_or(value))
        ),
    }
}

fn on_table(table: &Node, action: TableAction) -> String {
    let rows = |ids: &[RowId]| match table.rows().iter().find(|row| ids == [row.id]) {
        Some(row) => short(row.value.title()),
        None => format!("{} rows", ids.len()),
    };
    let name = table.name();
    match action {
        TableAction::Edit { row, column, text } => {
            format!("Set {column} of {} to {}", rows(&[row]), short(text))
        }
        TableAction::Delete(ids) => format!("Delete {}", rows(&ids)),
        TableAction::Select(ids) if ids.is_empty() => format!("Select nothing in {name}"),
        TableAction::Select(ids) => format!("Select {}", rows(&ids)),
        TableAction::Sort(Some((column, _))) => format!("Sort {name} by {column}"),
        TableAction::Sort(None) => format!("Unsort {name}"),
        TableAction::Search(text) if text.is_empty() => format!("Show all of {name}"),
        TableAction::Search(text) => format!("Search {name} for {}", short(Value::from(text))),
    }
}
