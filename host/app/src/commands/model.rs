//! `diorama model pull`, `list` and `remove`.

use anyhow::Result;
use diorama_session::{Installed, default_model};
use indicatif::DecimalBytes;

use super::Context;

pub fn pull(context: &Context, name: &str) -> Result<()> {
    context.print(describe(&context.host.pull_model(name)?))
}

pub fn list(context: &Context) -> Result<()> {
    let models = context.host.models();
    if models.is_empty() {
        context.note(format!(
            "No model is installed; `diorama model pull` fetches {}",
            default_model()
        ));
    }
    models
        .iter()
        .try_for_each(|model| context.print(describe(model)))
}

pub fn remove(context: &Context, name: &str) -> Result<()> {
    context.host.remove_model(name)?;
    context.note(format!("Removed {name}"));
    Ok(())
}

fn describe(model: &Installed) -> String {
    let revision = model.revision.as_deref().unwrap_or("from a folder");
    format!(
        "{}  {}  {revision}",
        model.name,
        DecimalBytes(model.bytes())
    )
}
