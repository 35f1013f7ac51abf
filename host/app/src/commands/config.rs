//! `diorama config`.

use anyhow::Result;
use clap::Subcommand;

use super::{Context, one_line};

#[derive(Subcommand)]
pub enum Command {
    /// Print each row that is in force, and the layer that it came from
    Dump,
}

pub fn run(context: &Context, Command::Dump: Command) -> Result<()> {
    let config = context.host.plugins().config();
    for (row, origin) in config.dump() {
        context.print(format_args!("{row:<48} # {}", one_line(origin)))?;
    }
    config
        .problems
        .iter()
        .for_each(|problem| context.note(format!("warning: {problem}")));
    Ok(())
}
