//! `diorama verify`.

use std::path::Path;

use anyhow::Result;
use diorama_session::Verdict;

use super::Context;

pub async fn run(context: &Context, path: &Path) -> Result<()> {
    let Verdict {
        replayed,
        not_replayed,
        unrepeatable,
    } = context.open(path)?.verify().await?;
    context.print(format_args!(
        "The log is intact. Steps run again with the same result: {replayed}. Steps by a component \
         that is not here, checked but not run: {not_replayed}. Imports, merged ticks and other steps that can only be \
         checked: {unrepeatable}."
    ))
}
