//! The end of a pass: the finished tree, and the changes that go with it.

use std::collections::{BTreeMap, BTreeSet};

use diorama_sdk::tree::{Change, Fault, Node, Role, RowId, Slot};

use super::{Pass, ends_showing, vanished};
use crate::page::Page;
use crate::{direct, forms, inputs, navigation};

/// What a pass found.
pub struct Report {
    pub tree: Node,
    /// Changes that are not the program's own: inputs, fixed initial values, what a block showed.
    pub bookkeeping: Vec<Change>,
    /// What the program did to the wanted variables.
    pub writes: Vec<Change>,
    pub acted_rows: Vec<(String, RowId)>,
    pub controls_in_block: Vec<Node>,
    /// The statements that changed a watched variable.
    pub writers: BTreeSet<u32>,
    /// The values of the variables for which nothing is stored.
    pub initial: BTreeMap<String, Slot>,
    pub errors: Vec<Fault>,
    /// Whether an action only gave an input its value, so that its tree is the one to show.
    pub is_as_drawn: bool,
}

impl Pass<'_> {
    pub fn finish(mut self) -> Result<Report, Fault> {
        if let Some(fault) = self.failure {
            return Err(fault);
        }
        if let (Some(action), None) = (self.action, &self.acted_rows) {
            return Err(vanished(action));
        }
        let (state, is_pressed) = (self.state, self.is_pressed());
        let mut bookkeeping = self.input_changes;
        let kept = self.variables.finish();
        bookkeeping.extend(kept.fixed);
        let (shown, controls_in_block) =
            self.shown.finish(ends_showing(self.action), &mut self.page);
        bookkeeping.extend(shown);
        let leading: Vec<_> = self
            .leading_pages
            .iter()
            .map(|at| self.page.node(*at).id.clone())
            .collect();
        let mut tree = self.page.finish()?;
        tree.visit(&mut |node| match node.role() {
            Some(Role::Form) => forms::check(node),
            Some(Role::Table) => direct::arrange(node, state),
            _ => {}
        });
        if let Some(action) = self.action.filter(|_| is_pressed) {
            bookkeeping.extend(
                forms::cleared_by(&tree, &action.target)
                    .flat_map(|it| inputs::clear(state, &it.id)),
            );
        }
        let trail = navigation::trail(state);
        let is_staying = self.steps.is_empty();
        if !is_staying {
            let followed = navigation::follow(&tree, trail.clone(), self.steps)?;
            bookkeeping.extend((followed != trail).then(|| navigation::store(followed)));
        }
        navigation::show(&mut tree, &trail);
        // A selection that leads to another page is let go on coming back.
        for page in tree
            .walk()
            .filter(|it| self.action.is_none() && leading.contains(&it.id))
        {
            bookkeeping.extend(
                page.walk()
                    .filter(|it| it.is(Role::Table))
                    .flat_map(|it| inputs::clear(state, &it.id)),
            );
        }
        let is_set = self
            .action
            .and_then(|action| Page::role_in(&action.target))
            .is_some_and(|role| role.is_input() || role == Role::Table);
        Ok(Report {
            tree,
            bookkeeping,
            is_as_drawn: is_set && is_staying && kept.writes.is_empty(),
            writes: kept.writes,
            initial: kept.initial,
            errors: self.errors.into_iter().map(|(fault, _)| fault).collect(),
            acted_rows: self.acted_rows.unwrap_or_default(),
            controls_in_block,
            writers: self.writers,
        })
    }
}
