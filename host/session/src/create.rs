//! Making a world.

use std::path::Path;
use std::sync::Arc;

use diorama_plugins::Event;
use diorama_runtime::Surface;
use diorama_state::Log;
use diorama_tree::{Node, State};

use crate::change::{Values, from_stored};
use crate::origin::Candidate;
use crate::world::now;
use crate::writing::Commission;
use crate::{Dataset, Error, Host, Origin, Placement, World};

impl World {
    /// Makes a world at `path`, or in the data folder. Until its program has passed, nothing is
    /// written, so dropping the future cancels cleanly.
    pub async fn create(
        host: &Arc<Host>,
        path: Option<&Path>,
        origin: Origin,
    ) -> Result<Self, Error> {
        Self::create_over(host, path, origin, None).await
    }

    /// Like [`Self::create`], with the rows of a file in a list of the given name, or of a fitting one.
    pub async fn create_over(
        host: &Arc<Host>,
        path: Option<&Path>,
        origin: Origin,
        data: Option<(&Dataset, Option<&str>)>,
    ) -> Result<Self, Error> {
        Self::create_on(host, path, Surface::DEFAULT, origin, data).await
    }

    /// Like [`Self::create_over`], for a program that the surface plugin of this name runs.
    pub async fn create_on(
        host: &Arc<Host>,
        path: Option<&Path>,
        surface: &str,
        origin: Origin,
        data: Option<(&Dataset, Option<&str>)>,
    ) -> Result<Self, Error> {
        Log::check_free(
            &path.map_or_else(|| host.home.free_path(""), |path| Ok(path.to_owned()))?,
        )?;
        let moment = now(if matches!(origin, Origin::Program(_)) {
            0
        } else {
            fastrand::u64(..)
        });
        let candidate = match origin {
            Origin::Program(source)
            | Origin::Example(source)
            | Origin::Earlier(source, _)
            | Origin::Typed(source, _) => Candidate::by_user(source, "New world")?,
            Origin::Request { words, model, .. } => {
                let data = data.map(|(data, name)| {
                    (
                        name.map_or_else(|| data.list_name(), str::to_owned),
                        &data.table.rows[..],
                    )
                });
                let commission = Commission {
                    data,
                    ..Commission::new(&words, &model, moment)
                };
                Candidate::by_model(&words, commission.build(host).await?)?
            }
        };
        let candidate = candidate.intercepted(host).await?;
        let choice =
            Vec::from_iter((surface != Surface::DEFAULT).then(|| Surface::choice(surface)));
        let (mut surface, mut state) = (host.surface(), State::default());
        state.apply(&choice).map_err(Error::BadProgram)?;
        surface.select(&state)?;
        let mut imported = Vec::new();
        if let Some((data, name)) = data {
            let variables = surface.variables(&candidate.source, &state, moment).await;
            let values = Values::of(
                State::default(),
                variables.map_err(|error| Error::BadProgram(error.into_fault()))?,
            );
            let list = match (name, &values.lists()[..]) {
                (Some(name), _) => name.to_owned(),
                (None, [only]) => only.clone(),
                (None, _) => data.list_name(),
            };
            imported = from_stored(
                &state,
                &values,
                values.importing(data, &list, Some(Placement::Replace))?.0,
            );
            state.apply(&imported).map_err(Error::BadProgram)?;
        }
        let (mut step, state, tree) = candidate
            .check(&mut surface, state, moment, &Node::default())
            .await?;
        step.is_repeatable &= imported.is_empty();
        step.changes.splice(..0, choice.into_iter().chain(imported));
        let path = path.map_or_else(
            || host.home.free_path(&tree.label),
            |path| Ok(path.to_owned()),
        )?;
        Log::create(&path, &step, &state)?;
        host.observe(Event::PROGRAM, &candidate.details()).await;
        let mut world = Self::open(host, &path)?;
        (world.surface, world.notes) = (surface, candidate.notes);
        Ok(world)
    }
}
