//! When a world's timers are due.

use std::collections::HashMap;
use std::fs::File;
use std::time::{Duration, Instant};

use diorama_tree::{Node, NodeId, Role};

use crate::{Input, World};

/// How often a process that may not run a world's timers asks again.
const CLAIM_INTERVAL: Duration = Duration::from_secs(2);

/// The timers of one open world.
#[derive(Default)]
pub struct Timers {
    running: HashMap<NodeId, Timer>,
    /// Held so that no other window runs them too.
    claim: Option<File>,
    claim_at: Option<Instant>,
}

struct Timer {
    interval: Duration,
    last: Instant,
    due: Instant,
}

fn running(tree: &Node) -> impl Iterator<Item = &Node> {
    tree.walk()
        .filter(|it| it.is(Role::Timer) && !it.is_disabled())
}

impl Timers {
    pub fn are_in(tree: &Node) -> bool {
        running(tree).next().is_some()
    }

    /// Starts and stops timers to match a tree, or stops them all.
    pub fn follow(&mut self, world: &World, tree: Option<&Node>) {
        let now = Instant::now();
        let nodes = tree.into_iter().flat_map(running);
        let mut before = std::mem::take(&mut self.running);
        for node in nodes {
            let interval =
                Duration::from_secs_f64(node.property("seconds").as_number().unwrap_or(1.0));
            let timer = match before.remove(&node.id) {
                Some(timer) if timer.interval == interval => timer,
                Some(Timer { last, .. }) => Timer {
                    interval,
                    last,
                    due: last + interval,
                },
                None => Timer {
                    interval,
                    last: now,
                    due: now + interval,
                },
            };
            self.running.insert(node.id.clone(), timer);
        }
        self.claim_at = None;
        if self.running.is_empty() {
            self.claim = None;
        } else if self.claim.is_none() {
            self.claim = claim(world).ok();
            if self.claim.is_none() {
                self.running.clear();
                self.claim_at = Some(now + CLAIM_INTERVAL);
            }
        }
    }

    /// When to call [`Self::tick`].
    pub fn due(&self) -> Option<Instant> {
        self.running
            .values()
            .map(|timer| timer.due)
            .min()
            .or(self.claim_at)
    }

    /// The tick of the timer that is most overdue. Ticks that were missed are not made up for: the
    /// next one says how long it has been.
    pub fn tick(&mut self) -> Option<Input> {
        let now = Instant::now();
        let overdue = self
            .running
            .iter_mut()
            .filter(|(_, timer)| timer.due <= now);
        let (id, timer) = overdue.min_by_key(|(_, timer)| timer.due)?;
        let milliseconds = now.duration_since(timer.last).as_millis().max(1) as u64;
        timer.last += Duration::from_millis(milliseconds);
        timer.due = Some(timer.due + timer.interval)
            .filter(|due| *due > now)
            .unwrap_or(now + timer.interval);
        Some(Input::set(&id.0, milliseconds as f64 / 1000.0))
    }
}

/// The lock is not on the world's own file, where it could get in SQLite's way.
fn claim(world: &World) -> std::io::Result<File> {
    let folder = world.host.home.cache.join("timers");
    std::fs::create_dir_all(&folder)?;
    let name = diorama_state::hash(world.path().canonicalize()?.as_os_str().as_encoded_bytes());
    let file = File::create(folder.join(name))?;
    file.try_lock()?;
    Ok(file)
}
