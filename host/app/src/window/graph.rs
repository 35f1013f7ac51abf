//! Lays the steps of all branches out as a graph: one line for each undo step, one lane for each branch.

use std::collections::HashMap;

use diorama_session::{Event, EventId, Kind};

pub struct Line {
    /// The last event of the step, with the name and the author of the last that was no tick.
    pub event: Event,
    /// The step before it.
    pub parent: Option<EventId>,
    pub lane: usize,
    /// The lanes that come from above and end here, and those that only pass.
    pub joining: Vec<usize>,
    pub passing: Vec<usize>,
    /// Whether it leads to the tip of the current branch.
    pub is_on_branch: bool,
}

/// `events` are newest first. One that is `marked`, or that branches part at, keeps a line of its own.
pub fn lines(events: Vec<Event>, tip: EventId, marked: &[EventId]) -> Vec<Line> {
    let mut children: HashMap<_, usize> = HashMap::new();
    events
        .iter()
        .for_each(|event| *children.entry(event.parent).or_default() += 1);
    let mut lines: Vec<Line> = Vec::new();
    let mut awaiting: HashMap<EventId, usize> = HashMap::new();
    for event in events {
        let is_inner = |at: &usize| {
            lines[*at].event.undo_step == event.undo_step
                && children[&Some(event.id)] == 1
                && !marked.contains(&event.id)
        };
        let at = awaiting
            .remove(&event.id)
            .filter(is_inner)
            .unwrap_or(lines.len());
        awaiting.extend(event.parent.map(|parent| (parent, at)));
        match lines.get_mut(at) {
            Some(line) => {
                line.parent = event.parent;
                if line.event.kind == Kind::Tick {
                    line.event = Event {
                        id: line.event.id,
                        ..event
                    };
                }
            }
            None => lines.push(Line {
                parent: event.parent,
                event,
                lane: 0,
                joining: Vec::new(),
                passing: Vec::new(),
                is_on_branch: false,
            }),
        }
    }

    // Each lane waits for a step. The first is kept for the current branch.
    let mut lanes = vec![None];
    let mut on_branch = Some(tip);
    for line in &mut lines {
        let id = Some(line.event.id);
        line.is_on_branch = on_branch == id;
        (line.joining, line.passing) = (0..lanes.len())
            .filter(|at| lanes[*at].is_some())
            .partition(|at| lanes[*at] == id);
        line.joining.iter().for_each(|at| lanes[*at] = None);
        let free = || {
            (1..)
                .find(|at| lanes.get(*at).is_none_or(Option::is_none))
                .unwrap_or_default()
        };
        line.lane = if line.is_on_branch {
            0
        } else {
            line.joining.first().copied().unwrap_or_else(free)
        };
        lanes.resize(lanes.len().max(line.lane + 1), None);
        lanes[line.lane] = line.parent;
        if line.is_on_branch {
            on_branch = line.parent;
        }
    }
    lines
}
