//! Serves the calls that a program and its prelude make into Rust.

use monty_types::{CallArgs, MontyObject, ObjectRef};

use super::{Interruption, Pass};
use crate::functions::Function;
use crate::{large, values};

impl Pass<'_> {
    /// Serves a call from the program, or returns `None` if there is no such function.
    pub fn call(
        &mut self,
        name: &str,
        given: &CallArgs,
    ) -> Result<Option<MontyObject>, Interruption> {
        let Some(name) = name.strip_prefix("_ui_").or(name.strip_prefix("_host_")) else {
            return Ok(None);
        };
        if let Some(function) = Function::native(name) {
            return Ok(Some(function.call(self, given)?));
        }
        let arguments: Vec<_> = given.args().collect();
        let text = |object: &ObjectRef| object.as_str().unwrap_or_default().to_owned();
        let number = |object: &ObjectRef| object.as_int().unwrap_or_default() as u32;
        let numbers = |list: &ObjectRef| {
            list.items()
                .iter()
                .flatten()
                .map(number)
                .collect::<Vec<_>>()
        };
        let mut result = MontyObject::none();
        match (name, &arguments[..]) {
            ("enter", [index]) => self.page.enter(number(index) as usize),
            ("leave", [index]) => self.page.leave(number(index) as usize),
            ("enter_row", [lists, items, identities]) => {
                self.enter_row(&text(lists), items.items().unwrap_or_default(), *identities)
            }
            ("begin_loop", []) => self.page.begin_loop(),
            ("next_row", [lists, items @ .., identities]) => {
                self.page.end_turn();
                self.enter_row(&text(lists), items.to_vec(), *identities);
            }
            ("end_loop", []) => self.page.end_loop(),
            ("leave_row", []) => self.page.leave_row(),
            ("enter_block", [block]) => {
                let is_pressed = self.is_pressed();
                self.shown
                    .enter_block(number(block), is_pressed, &self.page);
                result = MontyObject::bool(is_pressed);
            }
            ("is_under_press", []) => result = MontyObject::bool(self.shown.is_recording()),
            ("leave_block", []) => self.shown.leave_block(&self.page),
            ("is_shown", [blocks]) => {
                result = MontyObject::bool(self.shown.is_due(&numbers(blocks), &self.page));
            }
            ("replay", [blocks]) => self.shown.replay(&numbers(blocks), &mut self.page),
            ("failed", [line, kind, message, in_block]) => {
                self.failed(
                    number(line),
                    &text(kind),
                    &text(message),
                    in_block.is_truthy(),
                )?;
            }
            ("stored", [name]) => result = self.variables.stored(&text(name)),
            ("declare", [name, by_chance, initial, identity, identities]) => {
                let (identity, identities) =
                    (values::identity(*identity), values::identities(*identities));
                self.variables.declare(
                    text(name),
                    by_chance.is_truthy(),
                    *initial,
                    identity,
                    identities,
                )?;
            }
            ("keep", [name, value, identities]) => {
                let own_rows = self.acted_rows.as_deref().unwrap_or_default();
                let kept = self.variables.keep(
                    &text(name),
                    *value,
                    &values::identities(*identities),
                    own_rows,
                );
                result =
                    kept.or_else(|message| self.unstorable(message).map(|()| MontyObject::none()))?;
            }
            ("refuse", [name, kind]) => {
                self.unstorable(values::unstorable(&text(name), &text(kind)))?
            }
            ("wrote", [statement]) => drop(self.writers.insert(number(statement))),
            ("require", [message]) => self.require(text(message))?,
            ("field", [field, value, is_default]) => {
                let value = values::to_exact(*value)?;
                self.defaults
                    .insert(number(field) as usize, (value, is_default.is_truthy()));
            }
            _ => return self.call_on_list(name, &arguments),
        }
        Ok(Some(result))
    }

    fn call_on_list(
        &mut self,
        function: &str,
        arguments: &[ObjectRef],
    ) -> Result<Option<MontyObject>, Interruption> {
        let Some((first, arguments)) = arguments.split_first() else {
            return Ok(None);
        };
        let name = first.as_str().unwrap_or_default();
        Ok(Some(match (function, arguments) {
            ("pick", [query]) => large::pick(*first, *query)?,
            ("compute", [query]) => large::compute(*first, *query)?,
            ("selection", []) => large::to_python(self.variables.large(name)?.selection()?),
            ("read", [rows]) => self.variables.large(name)?.read(large::selection(*rows))?,
            ("identify", [rows]) => {
                self.variables.identify(name, values::identities(*rows))?;
                MontyObject::none()
            }
            ("take_over", [list, rows]) => {
                self.variables.take_over(
                    name,
                    values::identity(*list),
                    values::identities(*rows),
                )?;
                MontyObject::none()
            }
            ("append", [row]) => {
                let id = self
                    .variables
                    .large(name)?
                    .append(values::to_stored(name, *row)?);
                MontyObject::int(id.0.cast_signed())
            }
            ("check_rows", [ids, rows]) => {
                let changed = self.variables.large(name)?.changed(name, *ids, *rows);
                MontyObject::bool(!changed.is_ok_and(|changed| changed.is_empty()))
            }
            ("keep_rows", [ids, rows]) => {
                let kept = self.variables.keep_rows(name, *ids, *rows);
                kept.or_else(|message| self.unstorable(message).map(|()| MontyObject::list([])))?
            }
            _ => return Ok(None),
        }))
    }
}
