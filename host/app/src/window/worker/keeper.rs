//! What the worker does: handles requests, runs timers, saves, and publishes what came of it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use diorama_session::{Error, FileError, Host, Origin, Timers, World, prepare, read_program};
use tokio::task::JoinSet;
use tokio::time::Instant;

use super::importing::Importing;
use super::inbox::Inbox;
use super::{Request, models};
use crate::watched::{self, Watched};
use crate::window::status::{Board, Message, Outgoing, Shown, Wanted};

/// How long a drag or typing may go unsaved. All that comes within it is logged as one event.
const SAVE_DELAY: Duration = Duration::from_millis(700);

/// The same for ticks, which would otherwise fill the file.
const TICK_SAVE_DELAY: Duration = Duration::from_secs(10);

/// How long after a failed save the next is tried.
const RETRY_DELAY: Duration = Duration::from_secs(5);

pub struct Keeper {
    host: Arc<Host>,
    board: Arc<Board>,
    inbox: Inbox,
    world: Option<World>,
    save_at: Option<Instant>,
    timers: Timers,
    /// After a tick has failed, timers rest until the user does something.
    has_failed_tick: bool,
    watched: Option<(Watched, Instant)>,
    importing: Option<Importing>,
    wanted: Wanted,
    reading_ahead: JoinSet<()>,
}

impl Keeper {
    pub fn new(host: Arc<Host>, board: Arc<Board>, inbox: Inbox) -> Self {
        Self {
            host,
            board,
            inbox,
            world: None,
            save_at: None,
            timers: Timers::default(),
            has_failed_tick: false,
            watched: None,
            importing: None,
            wanted: Wanted::default(),
            reading_ahead: JoinSet::new(),
        }
    }

    pub async fn run(mut self) {
        drop(models::publish(&self.host, &self.board));
        loop {
            let midnight = next_midnight();
            let alarms = [
                self.save_at,
                self.timers.due().map(Instant::from_std),
                self.watched.as_ref().map(|(_, at)| *at),
            ];
            let wake_at = alarms.into_iter().flatten().fold(midnight, Instant::min);
            // A steady stream of requests, as in a long drag, must not put saving off.
            let is_overdue = self
                .save_at
                .is_some_and(|at| at + SAVE_DELAY <= Instant::now());
            let request = if is_overdue {
                None
            } else {
                tokio::time::timeout_at(wake_at, self.inbox.next())
                    .await
                    .ok()
            };
            let (result, handled) = match request {
                Some(None) => break,
                Some(Some(request)) if self.inbox.supersedes(&request) => {
                    self.board.update(|status| status.handled += 1);
                    continue;
                }
                Some(Some(request)) => (self.handle(request).await, 1),
                None if wake_at == midnight => (self.handle(Request::Refresh).await, 0),
                None => match self.wake().await {
                    Ok(false) => continue,
                    woken => (woken.map(drop), 0),
                },
            };
            let published = self.publish().await;
            self.board.terminal.clear();
            self.board.update(|status| {
                status.handled += handled;
                (status.request, status.progress, status.preview) = (None, None, None);
                if let Err(error) = result.and(published) {
                    status.message = Some(Message::Error(error.to_string()));
                }
            });
        }
        if let Err(error) = self.save().await {
            eprintln!("error: {error}");
        }
    }

    /// Does one thing that is due. Returns whether there is anything new to show.
    async fn wake(&mut self) -> Result<bool> {
        let now = Instant::now();
        if self.save_at.is_some_and(|at| at <= now) {
            return self.save().await.map(|()| true);
        }
        let Some(world) = &mut self.world else {
            return Ok(false);
        };
        if let Some((watched, at)) = self.watched.as_mut().filter(|(_, at)| *at <= now) {
            *at = now + watched::INTERVAL;
            let Some(reloaded) = watched.reload(world).await else {
                return Ok(false);
            };
            self.tell(reloaded?.join(" "));
        } else if let Some(tick) = self.timers.tick() {
            world
                .stage(tick)
                .await
                .inspect_err(|_| self.has_failed_tick = true)?;
            if world.has_unsaved_ticks() {
                self.save_within(TICK_SAVE_DELAY);
            }
        }
        Ok(true)
    }

    fn tell(&self, note: String) {
        self.board
            .update(|status| status.message = (!note.is_empty()).then_some(Message::Note(note)));
    }

    async fn handle(&mut self, request: Request) -> Result<()> {
        if !matches!(
            request,
            Request::Refresh | Request::Look(_) | Request::Prepare { .. }
        ) {
            self.board
                .update(|status| (status.message, status.outgoing) = (None, None));
            self.has_failed_tick &= matches!(request, Request::Tell(_));
        }
        if matches!(
            request,
            Request::Prepare { .. } | Request::Create(_) | Request::Edit(_)
        ) {
            // Dropping the set cancels its task. What the model has read stays in its cache.
            self.reading_ahead = JoinSet::new();
        }
        match (request, &mut self.world) {
            (Request::Open(path), None) => {
                self.world = Some(World::open(&self.host, &path)?);
                self.host.home.remember(&path);
            }
            (Request::Create(origin), None) => self.create(origin).await?,
            (Request::Run(path), None) => {
                self.create(Origin::Example(read_program(&path)?)).await?
            }
            (Request::Edit(origin @ Origin::Typed(..)), Some(world)) => {
                let (notes, fault) = match world.edit(origin).await {
                    Err(Error::BadProgram(fault) | Error::UnfitData(fault)) => {
                        (Vec::new(), Some(fault))
                    }
                    Err(Error::EmptyProgram) => (Vec::new(), None),
                    edited => (edited?, None),
                };
                self.board.update(|status| status.typed_fault = fault);
                self.tell(notes.join(" "));
            }
            (Request::Edit(origin), Some(world)) => {
                let notes = cancellable(
                    &origin,
                    world.edit(origin.clone()),
                    &self.board,
                    &mut self.inbox,
                )
                .await?;
                self.tell(notes.unwrap_or_default().join(" "));
            }
            (Request::Prepare { model, words }, world) => {
                self.reading_ahead
                    .spawn(prepare(&self.host, &model, &words, world.as_ref()));
            }
            (Request::TryAgain { model, is_seen }, Some(world)) => {
                let server = self.host.choices()?.server(&model).filter(|_| !is_seen);
                let work = async {
                    let Some(server) = server else {
                        return world.try_again(&model).await;
                    };
                    let outgoing = world
                        .outgoing(&model)
                        .await?
                        .map(|messages| Arc::new(Outgoing { server, messages }));
                    self.board.update(|status| status.outgoing = outgoing);
                    Ok(Vec::new())
                };
                let notes = self
                    .inbox
                    .unless_cancelled("Another try", work, &self.board)
                    .await?;
                self.tell(notes.unwrap_or_default().join(" "));
            }
            (Request::Models(request), _) => {
                let note = self
                    .inbox
                    .unless_cancelled("Models", request.run(&self.host), &self.board)
                    .await;
                models::publish(&self.host, &self.board)?;
                self.tell(note?.unwrap_or_default());
            }
            (Request::Command(command), world) => {
                let (plugin, name) = (&command.plugin, &command.name);
                let message = match world {
                    Some(world) => world.run_command(plugin, name).await?,
                    None => self.host.run_command(plugin, name, None).await?.message,
                };
                self.tell(
                    message
                        .map(|it| format!("{plugin}: {it}"))
                        .unwrap_or_default(),
                );
            }
            (Request::Upgrade(plugin), Some(world)) => drop(world.upgrade(Some(&plugin)).await?),
            (Request::Watch(path), _) => self.watched = Some((Watched::new(path), Instant::now())),
            (Request::Act(input), Some(world)) => {
                let delay = input.gesture.map_or(Duration::ZERO, |_| SAVE_DELAY);
                world.stage(input).await?;
                self.save_within(delay);
            }
            (Request::Move(to), Some(world)) => match world.navigate(&to).await {
                // A key held down runs into the end of the history, which is no mistake.
                Err(Error::File(FileError::NothingToUndo | FileError::NothingToRedo)) => {}
                moved => moved?,
            },
            (Request::Restyle(restyle), Some(world)) => world.restyle(restyle).await?,
            (Request::Bring(step, part), Some(world)) => world.bring(step, &part).await?,
            (Request::Look(wanted), _) => {
                self.wanted = wanted;
                self.save().await?;
            }
            (Request::ReadFile(path, options, list), world) => {
                let earlier = self.importing.take();
                self.importing =
                    Some(Importing::read(earlier, path, options, list, world.as_mut()).await?);
            }
            (Request::Import(placement), world) => {
                if let (Some(importing), Some(placement), Some(world)) =
                    (self.importing.take(), placement, world)
                {
                    let note = importing.finish(world, placement).await?;
                    self.tell(note);
                }
            }
            (Request::Export(export), Some(world)) => {
                let (_, note) = export.run(world).await?;
                self.tell(format!("{note}: {}", export.path.display()));
            }
            (Request::Refresh, Some(world)) => world.refresh().await?,
            (Request::Tell(Some(error)), _) => anyhow::bail!(error),
            _ => {}
        }
        Ok(())
    }

    async fn create(&mut self, origin: Origin) -> Result<()> {
        let data = self
            .importing
            .as_ref()
            .and_then(Importing::data)
            .map(|data| (data, None));
        let work = World::create_over(&self.host, None, origin.clone(), data);
        if let Some(world) = cancellable(&origin, work, &self.board, &mut self.inbox).await? {
            self.board.terminal.clear();
            eprintln!("Saved as {}", world.path().display());
            self.tell(world.notes.join(" "));
            (self.world, self.importing) = (Some(world), None);
        }
        Ok(())
    }

    fn save_within(&mut self, delay: Duration) {
        let due = Instant::now() + delay;
        self.save_at = Some(self.save_at.map_or(due, |earlier| earlier.min(due)));
    }

    async fn save(&mut self) -> Result<()> {
        self.save_at = None;
        let Some(world) = &mut self.world else {
            return Ok(());
        };
        let saved = world.save().await;
        if world.has_unsaved() || world.has_unsaved_ticks() {
            self.save_within(RETRY_DELAY);
        }
        Ok(saved?)
    }

    async fn publish(&mut self) -> Result<()> {
        let importing = self.importing.as_ref().map(|it| Arc::clone(&it.offer));
        let Some(world) = &mut self.world else {
            let recent = self.host.home.worlds().into_iter().map(|path| {
                let changed = path.metadata().and_then(|it| it.modified()).ok();
                (path, changed)
            });
            let recent = recent.collect();
            self.board
                .update(|status| (status.recent, status.importing) = (recent, importing));
            return Ok(());
        };
        let mut shown = Shown::of(world, self.board.read().world, &self.wanted).await?;
        // A tick after an undo would start a branch, and so take redo away.
        let is_undone = world.head().event != world.head().tip && !world.has_unsaved();
        let rests = is_undone || self.has_failed_tick || self.wanted.step.is_some();
        self.timers.follow(world, (!rests).then_some(&*shown.tree));
        shown.are_timers_resting = rests && Timers::are_in(&shown.tree);
        self.board
            .update(|status| (status.world, status.importing) = (Some(shown), importing));
        Ok(())
    }
}

/// Runs work on a program, which can be cancelled if a model writes it. The words are then handed back.
async fn cancellable<T>(
    origin: &Origin,
    work: impl Future<Output = Result<T, Error>>,
    board: &Board,
    inbox: &mut Inbox,
) -> Result<Option<T>, Error> {
    let Origin::Request { words, .. } = origin else {
        return work.await.map(Some);
    };
    let result = inbox.unless_cancelled(words, work, board).await;
    if !matches!(result, Ok(Some(_))) {
        *board.unfinished.lock() = Some(words.clone());
    }
    result
}

/// When a view that reads the date next goes stale.
fn next_midnight() -> Instant {
    let now = jiff::ZonedDateTime::now();
    let midnight = now.tomorrow().and_then(|tomorrow| tomorrow.start_of_day());
    let wait = midnight.map_or(Duration::from_secs(3600), |it| {
        now.duration_until(&it).unsigned_abs()
    });
    Instant::now() + wait + Duration::from_secs(1)
}
