//! Fills the runtime's `server` service: HTTP to the one address that the user gave.

use std::io::{BufRead, BufReader, Read};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use diorama_inference::{Monitor, Progress, http_config};
use diorama_runtime::{Response, ServerSettings};
use serde_json::Value as Json;
use ureq::Agent;
use ureq::http::response::Parts;

use crate::Server;
use crate::inference::Watch;

/// Seconds for which a server may stay silent. One on a processor takes minutes to read a long prompt.
const DEFAULT_TIMEOUT: u64 = 300;

/// How long one reply may take, and how large it may be, as sent.
const MAX_TIME: Duration = Duration::from_secs(3600);
const MAX_BYTES: u64 = 64 << 20;

/// How soon a wait notices that it was cancelled.
const POLL: Duration = Duration::from_millis(50);

pub struct Remote {
    server: Server,
    watch: Watch,
    /// If it is there, nothing is sent, and it keeps the first body.
    held: Option<OnceLock<String>>,
}

impl Remote {
    pub fn new(server: Server, watch: Watch) -> Self {
        Self {
            server,
            watch,
            held: None,
        }
    }

    pub fn held_back(server: Server, watch: Watch) -> Self {
        Self {
            server,
            watch,
            held: Some(OnceLock::new()),
        }
    }

    /// The messages of the body that was held back, each under its speaker.
    pub fn held_messages(&self) -> Option<String> {
        let body: Json = self.held.as_ref()?.get()?.parse().ok()?;
        let text = |value: &Json| value.as_str().unwrap_or_default().trim_end().to_owned();
        let messages = body["messages"]
            .as_array()?
            .iter()
            .map(|it| format!("[{}]\n{}", text(&it["role"]), text(&it["content"])));
        Some(messages.collect::<Vec<_>>().join("\n\n"))
    }

    fn key(&self) -> Result<Option<String>, String> {
        let unset = |name| {
            format!(
                "the key for {} is to come from the variable {name}, which is not set",
                self.server.name
            )
        };
        match &self.server.key_variable {
            Some(name) => std::env::var(name)
                .map(|key| Some(key.trim().to_owned()))
                .map_err(|_| unset(name)),
            None => Ok(self.server.key.clone()),
        }
    }
}

impl diorama_runtime::Server for Remote {
    fn settings(&self) -> ServerSettings {
        ServerSettings {
            model: self.server.model.clone(),
            continues: self.server.continues,
        }
    }

    fn post(&self, path: &str, body: String) -> Result<Box<dyn Response>, String> {
        if let Some(held) = &self.held {
            held.get_or_init(|| body);
            return Err("nothing was sent".to_owned());
        }
        let (place, key) = (self.server.place(), self.key()?);
        // A redirect could take the key and the prompt elsewhere.
        let mut config = http_config()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(MAX_TIME));
        if ["localhost", "127.0.0.1", "[::1]"].iter().any(|own| {
            place
                .strip_prefix(own)
                .is_some_and(|port| port.is_empty() || port.starts_with(':'))
        }) {
            config = config.proxy(None);
        }
        let mut request = Agent::from(config.build())
            .post(format!("{}/{path}", self.server.url.trim_end_matches('/')))
            .content_type("application/json");
        if let Some(key) = &key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        // A read cannot be interrupted, so it gets a thread that nothing waits for.
        let ((head_sender, head), (line_sender, lines)) = (sync_channel(1), sync_channel(16));
        std::thread::spawn(move || match request.send(body).map(|it| it.into_parts()) {
            Err(error) => drop(head_sender.send(Err(error))),
            Ok((parts, body)) => {
                drop(head_sender.send(Ok(parts)));
                let mut lines = BufReader::new(body.into_reader().take(MAX_BYTES)).lines();
                drop(lines.try_for_each(|line| line_sender.send(line)));
            }
        });
        let patience = Patience {
            watch: self.watch.clone(),
            seconds: self.server.timeout.unwrap_or(DEFAULT_TIMEOUT),
            place,
        };
        self.watch
            .report(Progress::stage(format!("Asking {}", patience.place)));
        let unreachable = |cause: String| {
            format!(
                "cannot reach {} ({cause}). Check that the server runs and that its address is right",
                patience.place
            )
        };
        let head = patience
            .receive(&head)?
            .ok_or_else(|| unreachable("no answer".to_owned()))?
            .map_err(|error| unreachable(error.to_string()))?;
        Ok(Box::new(Answer {
            is_refusal: !head.status.is_success(),
            head,
            lines,
            patience,
            key,
        }))
    }

    fn wait(&self, time: Duration, reason: &str) {
        let end = Instant::now() + time;
        self.watch.report(Progress::stage(reason));
        while Instant::now() < end && !self.watch.is_cancelled() {
            std::thread::sleep(POLL);
        }
    }
}

struct Patience {
    watch: Watch,
    seconds: u64,
    place: String,
}

impl Patience {
    /// The next thing that comes, or `None` at the end.
    fn receive<T>(&self, from: &Receiver<T>) -> Result<Option<T>, String> {
        let start = Instant::now();
        while start.elapsed().as_secs() < self.seconds && !self.watch.is_cancelled() {
            match from.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                received => return Ok(received.ok()),
            }
        }
        Err(format!(
            "{} said nothing for {} seconds. If it is only slow, add it again with a longer `--timeout`",
            self.place, self.seconds
        ))
    }
}

struct Answer {
    head: Parts,
    lines: Receiver<std::io::Result<String>>,
    patience: Patience,
    key: Option<String>,
    is_refusal: bool,
}

impl Response for Answer {
    fn status(&self) -> u16 {
        self.head.status.as_u16()
    }

    fn header(&self, name: &str) -> Option<String> {
        Some(self.head.headers.get(name)?.to_str().ok()?.to_owned())
    }

    fn line(&mut self) -> Result<Option<String>, String> {
        let line = self.patience.receive(&self.lines)?.transpose();
        let line =
            line.map_err(|error| format!("the server's reply was cut short ({error}); try again"))?;
        // A refusal may quote the key, and its message is shown and logged.
        self.is_refusal |= line.as_ref().is_some_and(|it| it.contains("\"error\""));
        Ok(
            match self
                .key
                .as_ref()
                .filter(|key| !key.is_empty() && self.is_refusal)
            {
                Some(key) => line.map(|line| line.replace(key, "…")),
                None => line,
            },
        )
    }
}
