//! Secrets, from the environment or the system keyring.

use crate::Error;

const SERVICE: &str = "diorama";

/// The variable of this name or, without one, the keyring's entry.
pub(crate) fn read(name: &str) -> Result<String, Error> {
    let value = match std::env::var(name) {
        Ok(value) => value,
        Err(_) => with_entry(name, keyring::Entry::get_password)?,
    };
    Some(value.trim().to_owned())
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::NoSecret(name.to_owned()))
}

pub fn set(name: &str, value: &str) -> Result<(), Error> {
    with_entry(name, |entry| entry.set_password(value))
}

pub fn remove(name: &str) -> Result<(), Error> {
    with_entry(name, keyring::Entry::delete_credential)
}

fn with_entry<T>(
    name: &str,
    work: impl FnOnce(&keyring::Entry) -> keyring::Result<T>,
) -> Result<T, Error> {
    keyring::Entry::new(SERVICE, name)
        .and_then(|entry| work(&entry))
        .map_err(|error| match error {
            keyring::Error::NoEntry => Error::NoSecret(name.to_owned()),
            other => Error::Keyring(other.to_string()),
        })
}
