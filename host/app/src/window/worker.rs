//! The thread that owns the open world, so that the window never waits for a plugin, a model or
//! the disk.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use diorama_session::{Error, FileError, Home, Host, Input, Move, Origin, World};
use egui::Context;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::Instant;

use super::status::{Board, Shown, Status};

/// How long a drag or typing may go unsaved. All that comes within it is logged as one event.
const SAVE_DELAY: Duration = Duration::from_millis(700);

/// How long after a failed save the next is tried.
const RETRY_DELAY: Duration = Duration::from_secs(5);

/// How long closing waits for a cancelled download or model to stop.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

pub enum Request {
    Open(PathBuf),
    Create(Origin),
    Edit(Origin),
    Act(Input),
    Move(Move),
    /// Looks for what other programs have written.
    Refresh,
    /// Goes to the start screen.
    Close,
    /// Stops the model.
    Cancel,
    DismissError,
}

/// The window's end of the worker. Dropping it saves the world and ends the thread.
pub struct Worker {
    board: Arc<Board>,
    requests: Option<UnboundedSender<Request>>,
    sent: u64,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(context: Context, home: Home) -> Result<Self, Error> {
        let board = Arc::new(Board::new(context));
        let (sender, requests) = unbounded_channel();
        let keeper = Keeper {
            host: Host::new(home, board.clone())?,
            board: Arc::clone(&board),
            world: None,
            inbox: Inbox {
                requests,
                waiting: VecDeque::new(),
            },
            save_at: None,
        };
        let thread = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_time()
                .build();
            let runtime = runtime.expect("a runtime with only a timer has nothing to fail on");
            runtime.block_on(keeper.run());
            runtime.shutdown_timeout(SHUTDOWN_WAIT);
        });
        Ok(Self {
            board,
            requests: Some(sender),
            sent: 0,
            thread: Some(thread),
        })
    }

    pub fn send(&mut self, request: Request) {
        if self
            .requests
            .as_ref()
            .is_some_and(|requests| requests.send(request).is_ok())
        {
            self.sent += 1;
        }
    }

    pub fn status(&self) -> Status {
        self.board.read()
    }

    pub fn take_unfinished(&self) -> Option<String> {
        self.board.unfinished.lock().take()
    }

    /// Whether `status` reflects every request sent so far.
    pub fn has_caught_up(&self, status: &Status) -> bool {
        status.handled == self.sent
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
    }
}

struct Inbox {
    requests: UnboundedReceiver<Request>,
    waiting: VecDeque<Request>,
}

impl Inbox {
    /// The next request, or `None` once the window has closed.
    async fn next(&mut self) -> Option<Request> {
        match self.waiting.pop_front() {
            Some(request) => Some(request),
            None => self.requests.recv().await,
        }
    }

    /// Whether the next request is more of the same drag or typing as `input`.
    fn supersedes(&mut self, input: &Input) -> bool {
        self.waiting
            .extend(std::iter::from_fn(|| self.requests.try_recv().ok()));
        matches!(self.waiting.front(), Some(Request::Act(next)) if next.replaces(input))
    }

    /// Returns when the user cancels or closes the window. Requests are kept for later.
    async fn cancellation(&mut self) {
        while !self
            .waiting
            .iter()
            .any(|request| matches!(request, Request::Cancel))
        {
            match self.requests.recv().await {
                Some(request) => self.waiting.push_back(request),
                None => return,
            }
        }
    }
}

struct Keeper {
    host: Arc<Host>,
    board: Arc<Board>,
    world: Option<World>,
    inbox: Inbox,
    save_at: Option<Instant>,
}

impl Keeper {
    async fn run(mut self) {
        loop {
            let wake_at = self.save_at.unwrap_or_else(next_midnight);
            let (result, handled) = match tokio::time::timeout_at(wake_at, self.inbox.next()).await
            {
                Ok(Some(request)) => (self.handle(request).await, 1),
                Ok(None) => break,
                Err(_) if self.save_at.is_some() => (self.save().await, 0),
                Err(_) => (self.handle(Request::Refresh).await, 0),
            };
            let published = self.publish().await;
            self.board.terminal.clear();
            self.board.update(|status| {
                status.handled += handled;
                (status.request, status.progress, status.preview) = (None, None, None);
                if let Err(error) = result.and(published) {
                    status.error = Some(error.to_string());
                }
            });
        }
        if let Err(error) = self.save().await {
            eprintln!("error: {error}");
        }
    }

    async fn handle(&mut self, request: Request) -> Result<(), Error> {
        if !matches!(request, Request::Refresh) {
            self.board.update(|status| status.error = None);
        }
        match (request, &mut self.world) {
            (Request::Open(path), _) => {
                self.save().await?;
                self.world = Some(World::open(&self.host, &path)?);
            }
            (Request::Create(origin), _) => {
                self.save().await?;
                let work = World::create(&self.host, None, origin.clone());
                if let Some(world) =
                    cancellable(&origin, work, &self.board, &mut self.inbox).await?
                {
                    self.board.terminal.clear();
                    eprintln!("Saved as {}", world.path().display());
                    self.world = Some(world);
                }
            }
            (Request::Close, _) => {
                self.save().await?;
                self.world = None;
            }
            (Request::Edit(origin), Some(world)) => {
                cancellable(
                    &origin,
                    world.edit(origin.clone()),
                    &self.board,
                    &mut self.inbox,
                )
                .await?;
            }
            (Request::Act(input), Some(world)) if !self.inbox.supersedes(&input) => {
                let delay = input.gesture.map_or(Duration::ZERO, |_| SAVE_DELAY);
                world.stage(input).await?;
                let due = Instant::now() + delay;
                self.save_at = Some(self.save_at.map_or(due, |earlier| earlier.min(due)));
            }
            (Request::Move(to), Some(world)) => match world.navigate(&to).await {
                // A key held down runs into the end of the history, which is no mistake.
                Err(Error::File(FileError::NothingToUndo | FileError::NothingToRedo)) => {}
                moved => moved?,
            },
            (Request::Refresh, Some(world)) => world.refresh().await?,
            _ => {}
        }
        Ok(())
    }

    async fn save(&mut self) -> Result<(), Error> {
        self.save_at = None;
        let Some(world) = &mut self.world else {
            return Ok(());
        };
        let saved = world.save().await;
        self.save_at = world.has_unsaved().then(|| Instant::now() + RETRY_DELAY);
        saved
    }

    async fn publish(&mut self) -> Result<(), Error> {
        let (shown, recent) = match &mut self.world {
            Some(world) => (
                Some(Shown::of(world, self.board.read().world).await?),
                Vec::new(),
            ),
            None => (None, self.host.home.worlds()),
        };
        self.board
            .update(|status| (status.world, status.recent) = (shown, recent.into()));
        Ok(())
    }
}

/// Runs work that may involve a model. Returns `None` if it is cancelled.
async fn cancellable<T>(
    origin: &Origin,
    work: impl Future<Output = Result<T, Error>>,
    board: &Board,
    inbox: &mut Inbox,
) -> Result<Option<T>, Error> {
    let Origin::Request { words, .. } = origin else {
        return work.await.map(Some);
    };
    board.update(|status| status.request = Some(words.clone()));
    let result = tokio::select! {
        done = work => done.map(Some),
        () = inbox.cancellation() => Ok(None),
    };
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
