//! What the steward publishes of the plugins.

use std::sync::Arc;

use diorama_session::Host;
use diorama_session::grants::{Error, Grant, Thing};
use diorama_session::registry::{Command, Entry};

/// The latest entries of a plugin's audit log among which its requests are looked for.
const SEARCHED: u32 = 200;
const MAX_REQUESTS: usize = 3;

#[derive(Default)]
pub struct Overview {
    /// Those that are built in come last.
    pub plugins: Vec<Plugin>,
    pub problems: Vec<String>,
    pub commands: Vec<Command>,
}

pub struct Plugin {
    pub entry: Entry,
    pub grants: Vec<Grant>,
    /// What it was lately refused, and the grants that it would need.
    pub requests: Vec<(String, Vec<Thing>)>,
}

impl Overview {
    /// The file of grants is read only for the manager, which `is_watched` says is open.
    pub async fn of(host: &Host, is_watched: bool) -> Arc<Self> {
        let mounted = host.plugins().mounted();
        let mut overview = Self {
            problems: mounted.config.problems.clone(),
            ..Self::default()
        };
        for entry in &mounted.entries {
            if let Some(active) = entry.active() {
                overview.commands.extend(active.commands().await);
            }
            let mut plugin = Plugin {
                entry: entry.clone(),
                grants: Vec::new(),
                requests: Vec::new(),
            };
            if is_watched && let Err(error) = plugin.read_ledger(host) {
                overview.problems.push(error.to_string());
            }
            overview.plugins.push(plugin);
        }
        overview.problems.dedup();
        overview
            .plugins
            .sort_by_key(|it| (it.is_built_in(), it.entry.row.name.clone()));
        Arc::new(overview)
    }
}

impl Plugin {
    pub fn is_built_in(&self) -> bool {
        self.entry.row.component == diorama_session::registry::Component::BuiltIn
    }

    fn read_ledger(&mut self, host: &Host) -> Result<(), Error> {
        let (ledger, Some(digest)) = (host.plugins().ledger(), self.entry.hash()) else {
            return Ok(());
        };
        self.grants = ledger
            .grants()?
            .into_iter()
            .filter(|it| it.digest == digest)
            .collect();
        let log = ledger.audit(Some(digest), SEARCHED)?;
        // One from before the latest grant has had its answer.
        for refusal in log
            .into_iter()
            .rev()
            .take_while(|it| it.outcome != "granted")
        {
            let is_new = self
                .requests
                .iter()
                .all(|(_, things)| *things != refusal.wanted);
            if is_new && !refusal.wanted.is_empty() && self.requests.len() < MAX_REQUESTS {
                self.requests.push((refusal.what, refusal.wanted));
            }
        }
        Ok(())
    }
}
