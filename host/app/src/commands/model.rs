//! `diorama model`: fetching, adding, testing, choosing and removing models.

use anyhow::Result;
use clap::Subcommand;
use diorama_session::{Installed, Server, default_model};
use indicatif::DecimalBytes;

use super::{Context, one_line};

#[derive(Subcommand)]
pub enum Command {
    /// Download a model, or read one from a folder, and make it ready
    Pull {
        /// owner/name[@revision] on the Hugging Face hub, or a folder
        #[arg(env = "DIORAMA_MODEL", default_value = default_model())]
        name: String,
    },
    /// Test a model on an OpenAI-compatible server, and add it
    Add {
        /// What to call it
        name: String,
        /// The server's address, such as http://localhost:11434/v1
        #[arg(long)]
        url: String,
        /// What the server calls the model, if that is not NAME
        #[arg(long)]
        id: Option<String>,
        /// The environment variable that holds the key
        #[arg(long, value_name = "VARIABLE")]
        key_from: Option<String>,
        /// Let it see worlds' data: sample rows, and errors that quote values
        #[arg(long)]
        share_data: bool,
        /// Seconds for which it may stay silent [default: 300]
        #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
        timeout: Option<u64>,
    },
    /// Ask a model a short question
    Test { name: String },
    /// Choose the model that writes when none is named
    Use { name: String },
    /// List the installed models and the servers
    List,
    /// Delete an installed model, or forget a server
    Remove { name: String },
}

pub async fn run(context: &Context, command: Command) -> Result<()> {
    let host = &context.host;
    match command {
        Command::Pull { name } => context.print(describe(&host.pull_model(&name)?))?,
        Command::Add {
            name,
            url,
            id,
            key_from,
            share_data,
            timeout,
        } => {
            let model = id.unwrap_or(name.clone());
            let server = Server {
                name,
                url,
                model,
                key_variable: key_from,
                sees_data: share_data,
                timeout,
                ..Server::default()
            };
            let server = host.add_server(server).await?;
            context.print(describe_server(&server))?;
            context.note(format!(
                "Name it with `--model {0}`, or choose it with `diorama model use {0}`",
                server.name
            ));
        }
        Command::Test { name } => context.print(one_line(host.test_model(&name).await?))?,
        Command::Use { name } => {
            host.choose_model(&name)?;
            context.note(format!("{name} writes from now on"));
        }
        Command::List => {
            let (models, choices) = (host.models(), host.choices()?);
            let lines: Vec<_> = models
                .iter()
                .map(describe)
                .chain(choices.servers.iter().map(describe_server))
                .chain(
                    host.model_plugins()
                        .iter()
                        .map(|name| format!("{name}  a plugin")),
                )
                .collect();
            lines.iter().try_for_each(|line| context.print(line))?;
            context.note(match lines.is_empty() {
                true => format!(
                    "No model is installed; `diorama model pull` fetches {}",
                    default_model()
                ),
                false => format!("The chosen one is {}", choices.chosen()),
            });
        }
        Command::Remove { name } => {
            host.remove_model(&name)?;
            context.note(format!("Removed {name}"));
        }
    }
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

fn describe_server(server: &Server) -> String {
    let sees = if server.sees_data {
        "may see data"
    } else {
        "sees no data"
    };
    format!(
        "{}  {} on {}  {sees}",
        server.name,
        server.model,
        server.place()
    )
}
