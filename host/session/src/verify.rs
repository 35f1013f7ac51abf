//! Replays a world's log and compares it with what was stored.

use std::borrow::Cow;

use diorama_runtime::{Pin, Surfaces};

use crate::world::handler;
use crate::{Error, World, frames};

/// The steps of a log that verified.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// Run again, with the same changes.
    pub replayed: usize,
    /// Handled by a component that is not here: only their stored changes were checked.
    pub not_replayed: usize,
    /// Imports, merged ticks and the like, whose stored changes are all there is to check.
    pub unrepeatable: usize,
}

impl World {
    pub async fn verify(&mut self) -> Result<Verdict, Error> {
        let surface = &mut self.surface;
        let mut verdict = Verdict::default();
        let mut replay = self.log.replay()?;
        while let Some((event, before, stored)) = replay.next_step(&self.log)? {
            if !event.is_repeatable {
                verdict.unrepeatable += 1;
                continue;
            }
            // The step runs with the plugins that it recorded, or not at all. No model runs again.
            let (pins, stored): (Vec<_>, Vec<_>) = stored
                .iter()
                .filter(|it| !it.name.starts_with(frames::SLOT))
                .cloned()
                .partition(|it| Pin::is_slot(&it.name));
            let mut before = Cow::Borrowed(before);
            if !pins.is_empty() {
                before.to_mut().apply(&pins).map_err(Error::BadProgram)?;
            }
            let before = &*before;
            let is_here = |(name, pin): (&String, &Pin)| {
                self.host
                    .find(name, Some(pin))
                    .is_ok_and(|(plugin, _)| plugin.hash() == pin.hash)
            };
            let has_plugins =
                Pin::all(before).iter().all(is_here) && surface.select(before).is_ok();
            if !has_plugins || event.handler != Some(handler(surface)) {
                verdict.not_replayed += 1;
                continue;
            }
            let program = self
                .log
                .blob(event.program.as_deref().unwrap_or_default())?;
            let outcome = match &event.action {
                Some(action) => surface.handle(&program, before, event.moment, action).await,
                None => surface.adopt(&program, before, event.moment).await,
            };
            let diverged = |how| Error::Diverged {
                event: event.id,
                how,
            };
            if outcome
                .map_err(|error| diverged(error.to_string()))?
                .changes
                != stored
            {
                return Err(diverged("it now makes other changes".to_owned()));
            }
            verdict.replayed += 1;
        }
        Ok(verdict)
    }
}
