//! Serves a plugin its settings and its private storage.

use diorama_grants::Ledger;

use crate::bindings::wire::Wire;
use crate::bindings::{own_data, types};
use crate::limits;
use crate::sandbox::Sandbox;

impl Sandbox {
    fn own<T>(
        &self,
        work: impl FnOnce(&Ledger, &str) -> Result<T, diorama_grants::Error>,
    ) -> Result<T, String> {
        if self.authority.is_pure {
            return Err("what draws a world has no settings and no private storage, so that the world replays anywhere".to_owned());
        }
        work(&self.plugin.runtime.ledger, &self.plugin.setup.owner)
            .map_err(|error| error.to_string())
    }
}

impl own_data::Host for Sandbox {
    fn settings(&mut self) -> Result<types::Value, String> {
        let settings = self.plugin.setup.settings.lower();
        match self.is_painter {
            true => Ok(settings),
            false => self.own(|_, _| Ok(settings)),
        }
    }

    fn get(&mut self, key: String) -> Result<Option<Vec<u8>>, String> {
        self.own(|ledger, owner| ledger.stored(owner, &key))
    }

    fn set(&mut self, key: String, bytes: Option<Vec<u8>>) -> Result<(), String> {
        let limit = limits::bytes(self.plugin.setup.limits.storage_mib);
        self.own(|ledger, owner| ledger.store(owner, &key, bytes.as_deref(), limit))
    }

    fn keys(&mut self) -> Result<Vec<String>, String> {
        self.own(|ledger, owner| ledger.keys(owner))
    }
}
