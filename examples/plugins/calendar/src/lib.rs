//! A month whose days the user marks: `days = widget("calendar", month="2027-01")`.

mod grid;
mod state;

use diorama_sdk::surface::export_surface;
use diorama_sdk::tree::{Action, CanvasEvent, Fault, Node, Role, Value};
use diorama_sdk::widget::Widget;
use jiff::ToSpan;

use crate::state::{Calendar, read_date, write_date};

impl Widget for Calendar {
    const PARAMETERS: &str = r#"label="", month="2027-01""#;
    const SUMMARY: &str = "A calendar that opens at `month`, in which the user marks days. \
                           Returns the marked dates in order.";

    fn view(arguments: &Value, state: &Value) -> Result<(Vec<Node>, Value), Fault> {
        let calendar = Self::read(arguments, state)?;
        let month = calendar.day.strftime("%B %Y").to_string();
        let header = Node::new(Role::Row, "").with_id("header").with_children([
            Node::new(Role::Heading, month).with_id("month"),
            Node::new(Role::Button, "Previous").with_id("previous"),
            Node::new(Role::Button, "Next").with_id("next"),
        ]);
        // These two do all that a click on the grid does, for keyboards, screen readers and scripts.
        let day = Node::new(Role::DateInput, "Day")
            .with_id("day")
            .with_value(write_date(calendar.day));
        let marked = Node::new(Role::Toggle, "Marked")
            .with_id("marked")
            .with_value(calendar.marked.contains(&calendar.day));
        let card = Node::new(Role::Card, arguments.field("label").to_string())
            .with_id("calendar")
            .with_children([header, grid::draw(&calendar).with_id("days"), day, marked]);
        Ok((vec![card], calendar.marked_dates()))
    }

    fn update(arguments: &Value, state: &mut Value, action: &Action) -> Result<(), Fault> {
        let mut calendar = Self::read(arguments, state)?;
        let value = action.value.as_ref().unwrap_or(&Value::None);
        match action.target.0.as_str() {
            "previous" => calendar.day = calendar.day.saturating_sub(1.month()),
            "next" => calendar.day = calendar.day.saturating_add(1.month()),
            "day" => calendar.day = read_date(value)?,
            "marked" => calendar.mark(value.is_true()),
            "days" => {
                if let Ok(CanvasEvent::Pointer("click", point)) = CanvasEvent::read(value)
                    && let Some(day) = grid::day_at(calendar.day, point)
                {
                    calendar.day = day;
                    calendar.mark(!calendar.marked.contains(&day));
                }
            }
            _ => {}
        }
        *state = calendar.write();
        Ok(())
    }
}

export_surface!(Calendar);
