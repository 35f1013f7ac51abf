//! Draws surfaces inside another, each on an instance and a state of its own.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_tree::{Action, Fault, Moment, Node, Row, RowId, Rows, Slot, State, Value};

use crate::bindings::wire::Wire;
use crate::bindings::{types, widgets};
use crate::sandbox::Sandbox;
use crate::{Error, Pin, Runner, Surfaces};

/// Marks a list of rows in a widget's state: the next id, then each row's id and value.
const ROWS: &str = "rows";

/// The widgets of one call into a world's surface.
pub struct Widgets {
    surfaces: Arc<dyn Surfaces>,
    pinned: BTreeMap<String, Pin>,
    moment: Moment,
    /// Kept from call to call.
    runners: HashMap<String, Runner>,
    spent: HashMap<String, Duration>,
    pub used: BTreeMap<String, Pin>,
    /// Those that are missing or were stopped. They are not tried again in this call.
    pub failed: HashMap<String, Fault>,
}

impl Widgets {
    pub fn new(
        surfaces: Arc<dyn Surfaces>,
        pinned: BTreeMap<String, Pin>,
        moment: Moment,
        last: Option<Self>,
    ) -> Self {
        let runners = last.map(|mut last| {
            last.runners.retain(|name, _| last.spent.contains_key(name));
            last.runners
        });
        Self {
            surfaces,
            pinned,
            moment,
            runners: runners.unwrap_or_default(),
            spent: HashMap::new(),
            used: BTreeMap::new(),
            failed: HashMap::new(),
        }
    }

    async fn draw(
        &mut self,
        name: &str,
        arguments: Value,
        kept: Value,
        action: Option<Action>,
    ) -> Result<(Node, Value), Error> {
        let last = self.runners.remove(name);
        let (plugin, pin) = self.surfaces.find(name, self.pinned.get(name))?;
        self.used.extend(pin.map(|pin| (name.to_owned(), pin)));
        let (spent, time) = (
            self.spent.entry(name.to_owned()).or_default(),
            plugin.setup.limits.event_time(),
        );
        if *spent > time {
            return Err(Error::Timeout(time).in_plugin(name));
        }
        let runner = last
            .filter(|it| it.plugin == plugin)
            .unwrap_or_else(|| Runner::new(plugin));
        let runner = self.runners.entry(name.to_owned()).or_insert(runner);
        let (program, mut state) = (arguments.to_json(usize::MAX).to_string(), unpack(&kept));
        let started = Instant::now();
        let drawn = match action {
            None => runner
                .render(&program, &state, self.moment)
                .await
                .map(|tree| (tree, kept)),
            Some(action) => runner
                .step(&program, &state, self.moment, Some(&action))
                .await
                .and_then(|outcome| {
                    state.apply(&outcome.changes)?;
                    Ok((outcome.tree, pack(&state)))
                }),
        };
        *spent += started.elapsed();
        drawn
    }
}

impl widgets::Host for Sandbox {
    async fn draw(
        &mut self,
        name: String,
        arguments: types::Value,
        kept: types::Value,
        action: Option<types::Action>,
    ) -> Result<widgets::Drawn, types::Fault> {
        let widgets = self
            .widgets
            .as_mut()
            .ok_or_else(|| Fault::new("only a world's own surface can hold widgets"))?;
        if let Some(fault) = widgets.failed.get(&name) {
            return Err(fault.clone().into());
        }
        let drawing = widgets.draw(
            &name,
            Value::lift(arguments)?,
            Value::lift(kept)?,
            action.map(Action::lift).transpose()?,
        );
        match self.deadline.paused(drawing).await {
            Ok((tree, kept)) => Ok(widgets::Drawn {
                tree: tree.lower(),
                kept: kept.lower(),
            }),
            Err(Error::Fault(fault)) => Err(Fault::new(format!("{name}: {fault}")).into()),
            Err(error) => Err(widgets
                .failed
                .entry(name)
                .or_insert(error.into_fault())
                .clone()
                .into()),
        }
    }
}

fn pack(state: &State) -> Value {
    let pack = |slot: &Slot| match slot {
        Slot::Single(value) => Value::List(vec![value.clone()]),
        Slot::Many(rows) => {
            let items = rows
                .items
                .iter()
                .flat_map(|row| [row.id.into(), (*row.value).clone()]);
            Value::tagged(
                ROWS,
                [rows.next_id.into()]
                    .into_iter()
                    .chain(items)
                    .collect::<Vec<_>>(),
            )
        }
    };
    Value::record(
        state
            .0
            .iter()
            .map(|(name, slot)| (name.as_str(), pack(slot))),
    )
}

fn unpack(kept: &Value) -> State {
    let unpack = |packed: &Value| match (packed, packed.untagged().items()) {
        (Value::Tagged(..), [next_id, items @ ..]) => {
            let row = |[id, value]: &[Value; 2]| Some(Row::new(RowId::of(id)?, value.clone()));
            let items = items.as_chunks().0.iter().filter_map(row).collect();
            Some(Slot::Many(Arc::new(Rows {
                items,
                next_id: RowId::of(next_id)?,
            })))
        }
        (_, items) => items.first().cloned().map(Slot::Single),
    };
    State(
        kept.entries()
            .iter()
            .filter_map(|(name, packed)| Some((name.to_string(), unpack(packed)?)))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_with_rows_comes_back_with_their_ids() {
        let mut rows = Rows::numbered(vec!["a".into(), "b".into(), "c".into()]);
        rows.items.remove(1);
        let slots = [
            ("rows", Slot::Many(Arc::new(rows))),
            ("one", Slot::Single(Value::tagged(ROWS, "x"))),
        ];
        let state = State(slots.map(|(name, slot)| (name.to_owned(), slot)).into());
        assert_eq!(unpack(&pack(&state)), state);
    }
}
