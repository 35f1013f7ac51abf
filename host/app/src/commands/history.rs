//! `diorama history`.

use std::path::Path;

use anyhow::Result;
use diorama_session::{Event, EventId};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value as Json, json};

use super::{Context, one_line};

pub fn run(context: &Context, path: &Path, as_json: bool, search: Option<&str>) -> Result<()> {
    let world = context.open(path)?;
    let (log, head) = (world.log(), world.head());
    let branches: Vec<_> = log
        .branches()?
        .into_iter()
        .map(|branch| (branch.name, branch.head))
        .collect();
    let checkpoints = log.checkpoints()?;
    let time = |event: &Event| {
        Timestamp::from_millisecond(event.moment.unix_milliseconds).unwrap_or_default()
    };
    let events = search.map_or_else(|| log.events(), |text| log.search(text))?;

    if as_json {
        let describe = |event: &Event| {
            json!({
                "id": event.id.0,
                "parent": event.parent.map(|id| id.0),
                "kind": event.kind.to_string(),
                "author": event.author.to_string(),
                "time": time(event).to_string(),
                "summary": event.summary,
                "undo_step": event.undo_step.map(|id| id.0),
                "head_after": event.head.0,
                "program": event.program,
                "component": event.handler.as_ref().map(|it| &it.hash),
                "current": event.id == head.event,
                "branches": names_at(&branches, event.id),
                "checkpoints": names_at(&checkpoints, event.id),
            })
        };
        return context.print(format_args!(
            "{:#}",
            events.iter().map(describe).collect::<Json>()
        ));
    }
    let zone = TimeZone::system();
    let line = |event: &Event| {
        let mark = if event.id == head.event { '*' } else { ' ' };
        let time = time(event)
            .to_zoned_datetime(zone.clone())
            .strftime("%Y-%m-%d %H:%M")
            .to_string();
        let names = [
            names_at(&branches, event.id),
            names_at(&checkpoints, event.id),
        ]
        .concat();
        let names = if names.is_empty() {
            String::new()
        } else {
            format!("  ({})", names.join(", "))
        };
        one_line(format!(
            "{mark}{:>4}  {time}  {:<5}  {:<10}  {}{names}",
            event.id, event.author, event.kind, event.summary
        ))
    };
    events
        .iter()
        .try_for_each(|event| context.print(line(event)))?;
    context.note(one_line(format!("On branch {}", head.branch)));
    Ok(())
}

fn names_at(names: &[(String, EventId)], event: EventId) -> Vec<&str> {
    names
        .iter()
        .filter(|(_, at)| *at == event)
        .map(|(name, _)| name.as_str())
        .collect()
}
