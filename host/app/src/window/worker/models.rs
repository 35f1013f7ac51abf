//! What the worker does for the model picker.

use std::sync::Arc;

use diorama_session::{Error, Host, Server, default_model};

use crate::window::status::{Board, Models};

pub enum ModelRequest {
    List,
    Choose(String),
    /// Installs a local model first, if need be.
    Test(String),
    AddServer(Server),
    Remove(String),
}

impl ModelRequest {
    /// Returns what to tell the user.
    pub async fn run(self, host: &Arc<Host>) -> Result<String, Error> {
        Ok(match self {
            Self::List => String::new(),
            Self::Choose(name) => host.choose_model(&name).map(|()| String::new())?,
            Self::Test(name) => format!(
                "The test worked. Asked to count, {name} began: “{}”",
                host.test_model(&name).await?
            ),
            Self::AddServer(server) => format!(
                "Added {}, which answered a test.",
                host.add_server(server).await?.name
            ),
            Self::Remove(name) => host
                .remove_model(&name)
                .map(|()| format!("Removed {name}."))?,
        })
    }
}

pub fn publish(host: &Host, board: &Board) -> Result<(), Error> {
    let mut local = vec![(default_model().to_owned(), None)];
    for model in host.models() {
        match model.name == default_model() {
            true => local[0].1 = Some(model.bytes()),
            false => local.push((model.name.clone(), Some(model.bytes()))),
        }
    }
    let models = Models {
        local,
        plugins: host.model_plugins(),
        servers: host.choices()?.servers,
    };
    board.update(|status| status.models = Arc::new(models));
    Ok(())
}
