//! The model that the user chose, and the servers that they added.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use diorama_grants::{Grant, Thing};
use diorama_inference::default_model;
use diorama_runtime::write_whole;
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

use crate::inference::Watch;
use crate::writing::{LOCAL, REMOTE, backend};
use crate::{Error, Host, read_program};

/// A question whose answer shows whether a model goes on from a reply that is begun for it.
const PROBE: &str = "Count from 1 to 20, with commas.";
const PROBE_BEGUN: &str = "Gladly, and here we go: 1, 2, 3, 4, 5, 6, 7,";
const PROBE_NEXT: &str = "8";
const PROBE_PIECES: usize = 12;

/// What `models.toml` holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    chosen: Option<String>,
    #[serde(rename = "server", skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Server>,
}

/// A model on a server with OpenAI's chat completions API.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Server {
    /// What to give to `--model`.
    pub name: String,
    pub url: String,
    /// What the server calls the model.
    pub model: String,
    pub key: Option<String>,
    /// The environment variable that holds the key.
    pub key_variable: Option<String>,
    /// The grant: whether a world's data may reach it.
    #[serde(default)]
    pub sees_data: bool,
    /// Whether it goes on from a reply that has been begun for it. A test finds that out.
    #[serde(default)]
    pub continues: bool,
    /// Seconds for which it may stay silent.
    pub timeout: Option<u64>,
}

impl Server {
    /// The host and port of its address.
    pub fn place(&self) -> String {
        let authority = self
            .url
            .parse::<Uri>()
            .ok()
            .and_then(|it| it.into_parts().authority);
        authority.map_or(String::new(), |it| {
            it.as_str()
                .rsplit('@')
                .next()
                .unwrap_or_default()
                .to_owned()
        })
    }

    /// The server as it was meant, from what was typed or pasted.
    fn tidied(self) -> Result<Self, Error> {
        let bad = |why: &str| Err(Error::BadServer(why.to_owned()));
        let url = self
            .url
            .trim()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions");
        let Some(address) = url
            .parse::<Uri>()
            .ok()
            .filter(|it| matches!(it.scheme_str(), Some("http" | "https")))
        else {
            return bad(
                "its address must start with http:// or https://, as in http://localhost:11434/v1",
            );
        };
        let url = if address.path() == "/" {
            format!("{url}/v1")
        } else {
            url.to_owned()
        };
        let (model, key) = (
            self.model.trim().to_owned(),
            self.key
                .map(|it| it.trim().to_owned())
                .filter(|it| !it.is_empty()),
        );
        // With a slash, a name could be taken for a model on the hub, which stays on this machine.
        let name = if self.name.trim().is_empty() {
            model.rsplit('/').next().unwrap_or_default()
        } else {
            self.name.trim()
        }
        .to_owned();
        match () {
            () if model.is_empty() => bad("say which of its models to use"),
            () if name.is_empty() || name.contains('/') => {
                bad("its name must not be empty or hold a slash")
            }
            () if address.query().is_some() => bad("its address must not hold a `?`"),
            () => Ok(Self {
                name,
                url,
                model,
                key,
                ..self
            }),
        }
    }
}

impl Choices {
    pub fn chosen(&self) -> &str {
        self.chosen.as_deref().unwrap_or(default_model())
    }

    pub fn server(&self, name: &str) -> Option<Server> {
        self.servers.iter().find(|it| it.name == name).cloned()
    }
}

impl Host {
    fn choices_file(&self) -> PathBuf {
        self.home.data.join("models.toml")
    }

    pub fn choices(&self) -> Result<Choices, Error> {
        let path = self.choices_file();
        if !path.exists() {
            return Ok(Choices::default());
        }
        let text = read_program(&path)?;
        toml::from_str(&text).map_err(|error| Error::BadSettings {
            path,
            cause: diorama_plugins::syntax_error(&text, error.span(), error.message()),
        })
    }

    /// Only the user can read the file, since it may hold keys.
    fn change_choices(&self, change: impl FnOnce(&mut Choices)) -> Result<(), Error> {
        let mut choices = self.choices()?;
        change(&mut choices);
        let text = toml::to_string(&choices).map_err(io::Error::other);
        let written = text.and_then(|text| write_whole(&self.choices_file(), text.as_bytes()));
        written.map(drop).map_err(Error::io(self.choices_file()))
    }

    /// The names of the installed plugins that bring a model of their own.
    pub fn model_plugins(&self) -> Vec<String> {
        let mounted = self.plugins().mounted();
        let models = mounted
            .active()
            .map(|it| &it.plugin)
            .filter(|it| it.shape().is("model"));
        models
            .map(|it| it.name().to_owned())
            .filter(|name| name != LOCAL && name != REMOTE)
            .collect()
    }

    /// Whether a world's data may reach a model. It may if it would stay on this machine.
    pub(crate) fn sees_data(&self, model: &str) -> Result<bool, Error> {
        if let Some(server) = self.choices()?.server(model) {
            return Ok(server.sees_data);
        }
        let mounted = self.plugins().mounted();
        let plugin = mounted.entry(model).or(mounted.entry(LOCAL));
        let Some(plugin) = plugin.filter(|it| it.active().is_some() && !it.row.shares_data) else {
            return Ok(true);
        };
        let is_way_out = |grant: &Grant| {
            Some(grant.digest.as_str()) == plugin.hash() && matches!(grant.thing, Thing::Net(_))
        };
        Ok(!self.plugins().ledger().grants()?.iter().any(is_way_out))
    }

    /// Makes a model the one that is used when none is named.
    pub fn choose_model(&self, name: &str) -> Result<(), Error> {
        let name = match self.choices()?.server(name) {
            Some(server) => server.name,
            None if name == default_model() || self.model_plugins().iter().any(|it| it == name) => {
                name.to_owned()
            }
            None => {
                self.shared
                    .store
                    .find(name)?
                    .ok_or(diorama_inference::Error::NotInstalled(name.to_owned()))?
                    .name
            }
        };
        self.change_choices(|choices| choices.chosen = Some(name))
    }

    /// Removes a server, or an installed model.
    pub fn remove_model(&self, name: &str) -> Result<(), Error> {
        if self.choices()?.server(name).is_none() {
            self.shared
                .store
                .remove(name, &Watch::new(&self.observer))?;
        }
        self.change_choices(|choices| {
            choices.servers.retain(|it| it.name != name);
            choices.chosen.take_if(|chosen| chosen == name);
        })
    }

    /// Tests a server, and keeps it if it answers. It replaces one of the same name, whose key it
    /// keeps if the address is the same.
    pub async fn add_server(self: &Arc<Self>, server: Server) -> Result<Server, Error> {
        let mut server = Server {
            continues: false,
            ..server.tidied()?
        };
        let old = self
            .choices()?
            .server(&server.name)
            .filter(|it| it.url == server.url);
        if let Some(old) = old.filter(|_| server.key.is_none() && server.key_variable.is_none()) {
            (server.key, server.key_variable) = (old.key, old.key_variable);
        }
        self.probe(&server.name, Some(server.clone()), "").await?;
        let going_on = self
            .probe(
                &server.name,
                Some(Server {
                    continues: true,
                    ..server.clone()
                }),
                PROBE_BEGUN,
            )
            .await;
        server.continues = going_on.is_ok_and(|text| text.trim_start().starts_with(PROBE_NEXT));
        self.change_choices(|choices| {
            match choices.servers.iter_mut().find(|it| it.name == server.name) {
                Some(old) => *old = server.clone(),
                None => choices.servers.push(server.clone()),
            }
        })?;
        Ok(server)
    }

    /// Asks a model a short question, which installs a local one. Returns how its answer starts.
    pub async fn test_model(self: &Arc<Self>, name: &str) -> Result<String, Error> {
        let answer = self.probe(name, self.choices()?.server(name), "").await?;
        Ok(answer
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(60)
            .collect())
    }

    async fn probe(
        self: &Arc<Self>,
        name: &str,
        server: Option<Server>,
        begun: &str,
    ) -> Result<String, Error> {
        let _turn = self.shared.building.lock().await;
        let watch = Watch::new(&self.observer);
        let _cancel = watch.cancel_on_drop();
        let (plugin, backend) = backend(self, name, server, &watch)?;
        Ok(diorama_runtime::ask(&plugin, backend, name, PROBE, begun, PROBE_PIECES).await?)
    }
}
