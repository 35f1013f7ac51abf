//! An Extism plugin that returns its argument.

use extism_pdk::{FnResult, plugin_fn};

#[plugin_fn]
pub fn echo(text: String) -> FnResult<String> {
    Ok(text)
}
