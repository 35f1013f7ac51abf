//! The thread that follows the configuration, runs plugins' timers, and does what the manager asks.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;
use diorama_session::Host;
use diorama_session::grants::{End, Holder, Thing};
use diorama_session::registry::Watcher;
use egui::Context;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use super::overview::Overview;
use crate::window::status::Message;
use crate::window::worker::spawn;

/// How often the open manager's grants and requests are read again.
const REFRESH: Duration = Duration::from_millis(500);

pub enum Order {
    /// Says whether the manager is open.
    Watch(bool),
    Add(String),
    Remove(String),
    Enable(String, bool),
    Grant(Holder, Vec<Thing>, End),
    Revoke(i64),
}

#[derive(Default)]
struct Published {
    overview: Arc<Overview>,
    message: Option<Message>,
    has_remounted: bool,
}

/// The window's end of the thread. Dropping it ends that.
pub struct Steward {
    published: Arc<Mutex<Published>>,
    orders: UnboundedSender<Order>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Steward {
    pub fn start(context: Context, host: Arc<Host>) -> Self {
        let ((orders, inbox), (stop, stopped)) = (unbounded_channel(), oneshot::channel());
        let published = Arc::default();
        let mut work = Work {
            context,
            host,
            published: Arc::clone(&published),
            inbox,
            is_watched: false,
        };
        let thread = spawn(async move || {
            tokio::select! {
                _ = work.run() => {}
                _ = stopped => {}
            }
        });
        Self {
            published,
            orders,
            running: Some((stop, thread)),
        }
    }

    pub fn send(&self, order: Order) {
        let _ = self.orders.send(order);
    }

    pub fn overview(&self) -> Arc<Overview> {
        Arc::clone(&self.published.lock().overview)
    }

    /// What came of the last order.
    pub fn message(&self) -> Option<Message> {
        self.published.lock().message.clone()
    }

    pub fn dismiss(&self) {
        self.published.lock().message = None;
    }

    /// Whether the plugins have been mounted anew since this was last asked.
    pub fn has_remounted(&self) -> bool {
        std::mem::take(&mut self.published.lock().has_remounted)
    }
}

impl Drop for Steward {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

struct Work {
    context: Context,
    host: Arc<Host>,
    published: Arc<Mutex<Published>>,
    inbox: UnboundedReceiver<Order>,
    is_watched: bool,
}

impl Work {
    async fn run(&mut self) {
        for round in 0_u64.. {
            // Before the configuration is read, so that no change falls between the two.
            let watcher = self.host.plugins().watch();
            let watcher = watcher
                .inspect_err(|error| self.tell(Message::Error(error.to_string())))
                .ok();
            let mounted = self.host.plugins().remount();
            self.published.lock().has_remounted |= round > 0;
            self.context.request_repaint();
            tokio::select! {
                _ = mounted.run_timers() => {}
                () = self.serve(watcher) => {}
            }
        }
    }

    /// Returns when the plugins are to be mounted anew.
    async fn serve(&mut self, mut watcher: Option<Watcher>) {
        loop {
            let overview = Overview::of(&self.host, self.is_watched).await;
            self.published.lock().overview = overview;
            self.context.request_repaint();
            let order = tokio::select! {
                Some(()) = async { watcher.as_mut()?.changed().await; Some(()) } => return,
                () = tokio::time::sleep(REFRESH), if self.is_watched => continue,
                Some(order) = self.inbox.recv() => order,
                else => std::future::pending().await,
            };
            let changes_config =
                matches!(order, Order::Add(_) | Order::Remove(_) | Order::Enable(..));
            match self.obey(order).await {
                Err(error) => self.tell(Message::Error(error.to_string())),
                Ok(()) if changes_config => return,
                Ok(()) => {}
            }
        }
    }

    fn tell(&self, message: Message) {
        self.published.lock().message = Some(message);
        self.context.request_repaint();
    }

    async fn obey(&mut self, order: Order) -> Result<()> {
        let plugins = self.host.plugins();
        match order {
            Order::Watch(is_watched) => self.is_watched = is_watched,
            Order::Add(source) => {
                self.tell(Message::Note(format!("Adding {source}…")));
                let added = plugins.add(&source, None).await?;
                self.tell(Message::Note(format!(
                    "Added {}. It has no grants.",
                    added.name
                )));
            }
            Order::Remove(name) => plugins.remove(&name)?,
            Order::Enable(name, is_enabled) => plugins.enable(&name, is_enabled)?,
            Order::Grant(holder, things, end) => drop(plugins.ledger().grant(
                &holder,
                &things,
                end,
                "in the window",
            )?),
            Order::Revoke(id) => drop(plugins.ledger().revoke(|grant| grant.id == id)?),
        }
        Ok(())
    }
}
