//! Tables: the rows that they show, and what can be done to them.

use crate::node::JSON_PAGE;
use crate::{Content, Node, Row, RowId, Value, query};

/// An action on a table. As a value it is a list: the verb, then its fields.
#[derive(Clone, Debug, PartialEq)]
pub enum TableAction {
    Edit {
        row: RowId,
        column: String,
        text: String,
    },
    Delete(Vec<RowId>),
    Select(Vec<RowId>),
    /// By a column and whether descending, or back in the program's order.
    Sort(Option<(String, bool)>),
    Search(String),
}

const COMMANDS: &str = "`edit ROW COLUMN=VALUE`, `delete ROW...`, `select ROW...`, `sort COLUMN [descending]` or `search TEXT`";

impl From<TableAction> for Value {
    fn from(action: TableAction) -> Self {
        Self::List(match action {
            TableAction::Edit { row, column, text } => {
                vec!["edit".into(), row.into(), column.into(), text.into()]
            }
            TableAction::Delete(rows) => vec!["delete".into(), RowId::list(rows)],
            TableAction::Select(rows) => vec!["select".into(), RowId::list(rows)],
            TableAction::Sort(None) => vec!["sort".into()],
            TableAction::Sort(Some((column, descending))) => {
                vec!["sort".into(), column.into(), descending.into()]
            }
            TableAction::Search(text) => vec!["search".into(), text.into()],
        })
    }
}

impl TableAction {
    pub fn of(value: &Value) -> Option<Self> {
        let (verb, fields) = value.items().split_first()?;
        Some(match (verb.as_text()?, fields) {
            ("edit", [row, column, text]) => Self::Edit {
                row: RowId::of(row)?,
                column: column.to_string(),
                text: text.to_string(),
            },
            ("delete", [rows]) => Self::Delete(RowId::all_in(rows)),
            ("select", [rows]) => Self::Select(RowId::all_in(rows)),
            ("sort", []) => Self::Sort(None),
            ("sort", [column, descending]) => {
                Self::Sort(Some((column.to_string(), descending.is_true())))
            }
            ("search", [text]) => Self::Search(text.to_string()),
            _ => return None,
        })
    }

    /// Reads an action, or a command in which rows are numbered as shown, and checks it.
    pub(crate) fn read(table: &Node, given: &Value) -> Result<Self, String> {
        let action = match Self::of(given) {
            Some(action) => action,
            None => Self::parse(table, given.to_string().trim_start())?,
        };
        let allows = |property| *table.property(property) != Value::None;
        match &action {
            Self::Edit { .. } | Self::Delete(_) if !allows("editable") => {
                Err("no changes to its rows, which the program works out".to_owned())
            }
            Self::Select(_) if !allows("select") => Err("no selection".to_owned()),
            Self::Select(rows)
                if rows.len() > 1 && table.property("select").as_text() != Some("many") =>
            {
                Err("one selected row".to_owned())
            }
            _ => Ok(action),
        }
    }

    fn parse(table: &Node, command: &str) -> Result<Self, String> {
        if table.rows().is_empty() && !command.starts_with("search") {
            return Err("no such command while it shows no rows".to_owned());
        }
        let row = |number: &str| {
            let position = number
                .parse::<usize>()
                .ok()
                .and_then(|it| it.checked_sub(1));
            let row = position.and_then(|position| table.rows().get(position));
            row.map(|row| row.id)
                .ok_or(format!("rows numbered from 1 to {}", table.rows().len()))
        };
        let rows = |list: &str| {
            list.split([' ', ','])
                .filter(|it| !it.is_empty())
                .map(row)
                .collect::<Result<_, _>>()
        };
        let column = |name: &str| {
            let exact = table.columns().find(|it| *it == name.trim());
            let found = exact.or_else(|| {
                table
                    .columns()
                    .find(|it| it.eq_ignore_ascii_case(name.trim()))
            });
            found.map(str::to_owned).ok_or(format!(
                "one of the columns [{}]",
                table.property("columns")
            ))
        };
        Ok(match command.split_once(' ').unwrap_or((command, "")) {
            ("edit", rest) => {
                let (number, assignment) = rest.split_once(' ').ok_or(COMMANDS)?;
                let (name, text) = assignment.split_once('=').ok_or(COMMANDS)?;
                Self::Edit {
                    row: row(number)?,
                    column: column(name)?,
                    text: text.to_owned(),
                }
            }
            ("delete", list) if !list.trim().is_empty() => Self::Delete(rows(list)?),
            ("select", list) => Self::Select(rows(list)?),
            ("sort", "") => Self::Sort(None),
            ("sort", by) => Self::Sort(Some(match by.strip_suffix(" descending") {
                Some(name) => (column(name)?, true),
                None => (column(by)?, false),
            })),
            ("search", text) => Self::Search(text.to_owned()),
            _ => return Err(COMMANDS.to_owned()),
        })
    }
}

impl Node {
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.property("columns")
            .items()
            .iter()
            .filter_map(Value::as_text)
    }

    /// All the rows of a table, once [`Self::fill_table`] has been called.
    pub fn rows(&self) -> &[Row] {
        match &self.content {
            Content::Rows(rows) => rows,
            _ => &[],
        }
    }

    /// Searches and sorts a table's rows as its properties say, and leaves their first page in its
    /// value. Without `selection`, the rows are those in its value.
    pub fn fill_table(&mut self, selection: Option<&[Row]>) {
        let mut rows = match (selection, std::mem::take(&mut self.value)) {
            (Some(rows), _) => rows.to_vec(),
            (None, Value::List(values)) => {
                let ids = RowId::all_in(self.property("row_ids"))
                    .into_iter()
                    .chain((1..).map(RowId));
                ids.zip(values)
                    .map(|(id, value)| Row::new(id, value))
                    .collect()
            }
            (None, _) => Vec::new(),
        };
        let columns: Vec<_> = self.columns().collect();
        let unsearched = self.property("search").as_text().map(|text| {
            let count = rows.len();
            query::search(&mut rows, text, &columns);
            count
        });
        if let Some(column) = self.property("sort").as_text() {
            query::order(&mut rows, column, self.property("descending").is_true());
        }
        let page = &rows[..rows.len().min(JSON_PAGE)];
        let cells = |row: &Row| {
            Value::record(
                columns
                    .iter()
                    .filter_map(|name| Some((*name, row.value.get(name)?.clone()))),
            )
        };
        self.value = Value::List(page.iter().map(cells).collect());
        self.set("row_ids", RowId::list(page.iter().map(|row| row.id)));
        self.set("count", rows.len());
        self.set("unsearched", unsearched);
        self.set("selection", Value::None);
        self.content = Content::Rows(rows.into());
    }
}
