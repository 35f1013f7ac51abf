//! Serves a model plugin the one HTTP server that the user chose.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use wasmtime::component::Resource;

use crate::ServerSettings;
use crate::bindings::server;
use crate::model::Backend;
use crate::sandbox::Sandbox;

/// The longest that a plugin may wait at once.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// The `server` interface of the WIT. Calls may block for minutes.
pub trait Server: Send + Sync {
    fn settings(&self) -> ServerSettings;
    fn post(&self, path: &str, body: String) -> Result<Box<dyn Response>, String>;
    fn wait(&self, time: Duration, reason: &str);
}

/// The `response` resource of the WIT.
pub trait Response: Send {
    fn status(&self) -> u16;
    fn header(&self, name: &str) -> Option<String>;
    fn line(&mut self) -> Result<Option<String>, String>;
}

pub type SharedResponse = Arc<Mutex<Box<dyn Response>>>;

impl Sandbox {
    fn server(&self) -> Result<Arc<dyn Server>, String> {
        match &self.backend {
            Some(Backend::Remote(server)) => Ok(Arc::clone(server)),
            _ => Err("the chosen model is not on a server".to_owned()),
        }
    }
}

impl server::Host for Sandbox {
    async fn chosen(&mut self) -> wasmtime::Result<Result<ServerSettings, String>> {
        Ok(self.server().map(|server| server.settings()))
    }

    async fn post(
        &mut self,
        path: String,
        body: String,
    ) -> wasmtime::Result<Result<Resource<SharedResponse>, String>> {
        if !path
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '/')
        {
            return Ok(Err(format!(
                "`{path}` is no path of letters, digits and slashes"
            )));
        }
        let server = self.server();
        Ok(
            match self.blocking(move || server?.post(&path, body)).await? {
                Ok(response) => Ok(self.table.push(Arc::new(Mutex::new(response)))?),
                Err(message) => Err(message),
            },
        )
    }

    async fn wait(&mut self, milliseconds: u32, reason: String) -> wasmtime::Result<()> {
        let (server, time) = (
            self.server(),
            Duration::from_millis(milliseconds.into()).min(MAX_WAIT),
        );
        self.blocking(move || drop(server.inspect(|server| server.wait(time, &reason))))
            .await
    }
}

impl server::HostResponse for Sandbox {
    async fn status(&mut self, response: Resource<SharedResponse>) -> wasmtime::Result<u16> {
        Ok(self.table.get(&response)?.lock().status())
    }

    async fn header(
        &mut self,
        response: Resource<SharedResponse>,
        name: String,
    ) -> wasmtime::Result<Option<String>> {
        Ok(self.table.get(&response)?.lock().header(&name))
    }

    async fn line(
        &mut self,
        response: Resource<SharedResponse>,
    ) -> wasmtime::Result<Result<Option<String>, String>> {
        let response = Arc::clone(self.table.get(&response)?);
        self.blocking(move || response.lock().line()).await
    }

    async fn drop(&mut self, response: Resource<SharedResponse>) -> wasmtime::Result<()> {
        self.table.delete(response)?;
        Ok(())
    }
}
