//! `diorama plugin call`.

use anyhow::{Result, anyhow, bail};
use clap::Args;
use diorama_session::Tools;
use diorama_session::grants::End;
use serde_json::{Value as Json, json};

use super::grant::{PLACE, Things};
use super::{Context, entry};

#[derive(Args)]
pub struct Call {
    /// An installed plugin, or a component's file
    plugin: String,
    /// A function, and its arguments as a JSON array or object. Further pairs are called on the same instance
    #[arg(value_name = "FUNCTION [ARGUMENTS]", required = true)]
    calls: Vec<String>,
    #[command(flatten, next_help_heading = "Grants for this run")]
    things: Things,
}

pub async fn run(context: &Context, call: Call) -> Result<()> {
    let (host, entry) = (&context.host, entry(context, &call.plugin)?);
    let plugin = match (entry.active(), entry.status()) {
        (Some(active), _) => active.plugin.clone(),
        (None, (_, Some(why))) => bail!("{} cannot run: {why}", call.plugin),
        (None, _) => host.plugin(&call.plugin)?,
    };
    let things = call.things.list()?;
    if !things.is_empty() {
        host.plugins()
            .ledger()
            .grant(&plugin.holder(), &things, End::Run, PLACE)?;
    }
    let mut tools = Tools::new(plugin);
    let listed = tools.list().await?;
    for pair in call.calls.chunks(2) {
        let tool = Tools::find(&listed, &pair[0])?;
        let arguments = pair.get(1).map_or(Ok(json!([])), |it| it.parse::<Json>());
        let arguments = arguments.map_err(|error| {
            anyhow!(
                "the arguments of {} are not JSON ({error}); write them like '[1, \"two\"]'",
                pair[0]
            )
        })?;
        context.print(
            host.call_tool(&entry.row.name, &mut tools, tool, arguments)
                .await?,
        )?;
    }
    Ok(())
}
