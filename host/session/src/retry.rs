//! Asking again for the present program, and putting the answer on a sibling branch.

use diorama_state::{Author, Event, Move};
use diorama_tree::Value;

use crate::world::after;
use crate::writing::Commission;
use crate::{Error, World};

/// The latest steps among which earlier answers to the same request are looked for.
const SEARCHED_STEPS: u32 = 1000;

/// The name of a list, and its rows.
type List = (String, Vec<Value>);

impl World {
    /// Has `model` write another program for the request that gave the present one. The answer goes
    /// on a new branch from where that request was made. Returns what the user should know.
    pub async fn try_again(&mut self, model: &str) -> Result<Vec<String>, Error> {
        self.refresh().await?;
        let (asked, rows) = self.last_request()?;
        let commission = self.again(&asked, &rows, model).await?;
        let candidate = self
            .commission(commission)
            .await?
            .intercepted(&self.host)
            .await?;
        let base = self.log.point(asked.parent.unwrap_or(asked.id))?;
        let before = self.tree_at(base.event.id).await?;
        // No branch is made for a program that would not be saved on it.
        let surface = &mut self.surface;
        candidate
            .check(surface, base.state, after(base.event.moment), &before)
            .await?;

        let (branches, checkpoints) = (self.log.branches()?, self.log.checkpoints()?);
        let is_free = |name: &String| {
            branches.iter().all(|it| it.name != *name) && checkpoints.iter().all(|it| it.0 != *name)
        };
        let name = (2..)
            .map(|number| format!("try-{number}"))
            .find(is_free)
            .unwrap_or_default();
        let left = self.head.branch.clone();
        self.navigate(&Move::Fork(name.clone(), Some(base.event.id)))
            .await?;
        let mut notes = self.adopt(candidate, None).await?;
        notes.push(format!("This is the branch {name}. The branch {left} keeps the earlier program and all that was entered in it."));
        Ok(notes)
    }

    /// What [`Self::try_again`] would send first to the model's server. `None` for a model on this machine.
    pub async fn outgoing(&mut self, model: &str) -> Result<Option<String>, Error> {
        self.refresh().await?;
        let (asked, rows) = self.last_request()?;
        self.again(&asked, &rows, model)
            .await?
            .outgoing(&self.host)
            .await
    }

    /// The step at which the request for the present program was made and, if that made the world
    /// over a file, the list with its rows.
    fn last_request(&self) -> Result<(Event, Option<List>), Error> {
        let mut step = self.point.event.clone();
        while let Some(parent) = step.parent.map(|id| self.log.event(id)).transpose()? {
            // A world that was made anew hangs on the first step, which had the same request.
            let is_remade = parent.parent.is_none()
                && parent.author == Author::Model
                && parent.summary == step.summary;
            if parent.program != step.program && !is_remade {
                break;
            }
            step = parent;
        }
        if step.author != Author::Model {
            return Err(Error::NothingToRetry);
        }
        let state = self.log.point(step.id)?.state;
        let lists = state
            .0
            .keys()
            .filter_map(|name| Some((name, state.rows(name)?)));
        let imported = lists
            .max_by_key(|(_, rows)| rows.items.len())
            .filter(|_| step.parent.is_none() && !step.is_repeatable);
        let rows = imported.map(|(name, rows)| {
            (
                name.clone(),
                rows.items.iter().map(|row| (*row.value).clone()).collect(),
            )
        });
        Ok((step, rows))
    }

    async fn again<'a>(
        &mut self,
        asked: &Event,
        rows: &'a Option<List>,
        model: &str,
    ) -> Result<Commission<'a>, Error> {
        let base = asked.parent.unwrap_or(asked.id);
        let is_answer = |it: &Event| {
            it.author == Author::Model
                && it.summary == asked.summary
                && it.parent == Some(base)
                && it.id != asked.id
        };
        let answers = self
            .log
            .steps(SEARCHED_STEPS)?
            .into_iter()
            .filter(is_answer)
            .chain([asked.clone()]);
        let refused = answers
            .filter_map(|it| it.program)
            .map(|hash| self.log.blob(&hash))
            .collect::<Result<_, _>>()?;
        let world = match asked.parent {
            Some(step) => Some((self.log.point(step)?, self.tree_at(step).await?)),
            None => None,
        };
        Ok(Commission {
            world,
            data: rows.as_ref().map(|(name, rows)| (name.clone(), &rows[..])),
            refused,
            ..Commission::new(&asked.summary, model, after(asked.moment))
        })
    }
}
