//! `diorama secret`.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use clap::Subcommand;
use diorama_session::grants::secret;

use super::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Store a secret, which is typed unseen or read from standard input
    Set { name: String },
    /// Delete a secret
    Remove { name: String },
}

pub fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Set { name } => {
            let value = match io::stdin().is_terminal() {
                true => {
                    context.note(format!("Type {name}, which will not show:"));
                    console::Term::stderr().read_secure_line()?
                }
                false => io::read_to_string(io::stdin())?,
            };
            ensure!(
                !value.trim().is_empty(),
                "the secret is empty, and was not stored"
            );
            secret::set(&name, value.trim())?;
            context.note(format!("Stored {name}. `diorama plugin grant PLUGIN --net ORIGIN --secret {name}` has it sent"));
        }
        Command::Remove { name } => secret::remove(&name)?,
    }
    Ok(())
}
