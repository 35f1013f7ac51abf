//! Adds, removes and switches plugins, by changing the user's layer and keeping its comments.

use std::fs::{self, File};
use std::path::Path;

use diorama_runtime::write_whole;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::config::{read_text, syntax_error, user_file};
use crate::row::{DIGEST, first_party};
use crate::{Component, Error, Plugins, check_name, hash, oci};

pub struct Added {
    pub name: String,
    pub hash: String,
    /// Whether it took the place of another version.
    pub is_update: bool,
}

impl Plugins {
    /// Installs a component from a file or a registry, once it has compiled.
    pub async fn add(&self, source: &str, name: Option<&str>) -> Result<Added, Error> {
        let path = Path::new(source);
        let (bytes, stem, reference) = match path.is_file() || source.ends_with(".wasm") {
            true => (
                fs::read(path).map_err(Error::io(path))?,
                path.file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                None,
            ),
            false => {
                let pulled = oci::pull(source).await?;
                (pulled.bytes, pulled.name, Some(pulled.reference))
            }
        };
        let name = match name {
            Some(name) => name.to_owned(),
            None if first_party(&stem).is_some() => return Err(Error::BuiltIn(stem)),
            None => stem.to_lowercase().replace([' ', '.'], "-"),
        };
        check_name(&name)?;
        let hash = hash(&bytes);
        self.runtime.compile(&name, &hash, || Ok(bytes.clone()))?;
        let stored = self.stored(&name, &hash);
        write_whole(&stored, &bytes).map_err(Error::io(&stored))?;
        let component = format!("{DIGEST}{hash}");
        let mut is_update = false;
        self.change(|plugins| {
            let row = inner(plugins, &name)?;
            is_update = row
                .get("component")
                .is_some_and(|old| old.as_str() != Some(&component));
            row.insert("component", toml_edit::value(&component));
            row.remove("enabled");
            row.remove("source");
            if is_update {
                row.remove("share-data");
            }
            reference.inspect(|it| drop(row.insert("source", toml_edit::value(it))));
            Some(())
        })?;
        if is_update {
            self.ledger()
                .revoke(|grant| grant.plugin == name && grant.digest != hash)?;
        }
        Ok(Added {
            name,
            hash,
            is_update,
        })
    }

    /// Removes the user's rows for a plugin, with all its versions, its grants and its storage.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        check_name(name)?;
        let mut was_there = false;
        self.change(|plugins| {
            was_there = plugins.remove(name).is_some();
            Some(())
        })?;
        let rows = self.config().plugins();
        if !was_there {
            return Err(match rows.into_iter().find(|it| it.name == name) {
                Some(row) => Error::NotAdded {
                    name: row.name,
                    origin: row.origin,
                },
                None => Error::Unknown(name.to_owned()),
            });
        }
        self.ledger().revoke(|grant| grant.plugin == name)?;
        self.ledger().clear_storage(name)?;
        let folder = self.stored(name, "").with_file_name("");
        for version in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let hash = version
                .path()
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            if rows
                .iter()
                .all(|it| it.component != Component::Stored(hash.clone()))
            {
                self.ledger().revoke(|grant| grant.digest == hash)?;
                self.runtime.forget(&hash);
            }
        }
        if folder.exists() {
            fs::remove_dir_all(&folder).map_err(Error::io(&folder))?;
        }
        Ok(())
    }

    pub fn enable(&self, name: &str, is_enabled: bool) -> Result<(), Error> {
        if self.config().get(name, "component").is_none() {
            return Err(Error::Unknown(name.to_owned()));
        }
        self.change(|plugins| {
            inner(plugins, name)
                .map(|row| drop(row.insert("enabled", toml_edit::value(is_enabled))))
        })
    }

    /// Changes the table `plugin`. `change` gives `None` if a table that it needs is something else.
    fn change(&self, change: impl FnOnce(&mut dyn TableLike) -> Option<()>) -> Result<(), Error> {
        let lock = self.folder.join("config.lock");
        let locked = fs::create_dir_all(&self.folder).and_then(|()| File::create(&lock));
        let _turn = locked
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io(&lock))?;
        // The file may be a link into the user's other settings.
        let path = user_file(&self.folder);
        let path = path.canonicalize().unwrap_or(path);
        let text = if path.exists() {
            read_text(&path)?
        } else {
            String::new()
        };
        let bad = |cause| Error::BadConfig {
            path: path.clone(),
            cause,
        };
        let mut document = text
            .parse::<DocumentMut>()
            .map_err(|error| bad(syntax_error(&text, error.span(), error.message())))?;
        let changed = inner(document.as_table_mut(), "plugin").and_then(change);
        changed
            .ok_or_else(|| bad("`plugin`, and each entry under it, must be a table".to_owned()))?;
        write_whole(&path, document.to_string().as_bytes()).map_err(Error::io(&path))?;
        Ok(())
    }
}

fn inner<'a>(table: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !table.contains_key(name) {
        let mut empty = Table::new();
        empty.set_implicit(true);
        table.insert(name, Item::Table(empty));
    }
    table.get_mut(name)?.as_table_like_mut()
}
