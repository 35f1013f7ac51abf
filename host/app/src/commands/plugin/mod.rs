//! `diorama plugin`.

mod author;
mod call;
mod grant;
mod list;
mod test;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Subcommand;
use diorama_author::{Language, Project};
use diorama_session::registry::{Entry, Error};

use super::{Context, one_line};

#[derive(Subcommand)]
pub enum Command {
    /// Start a plugin from a template
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// surface, tool, model or extension
        #[arg(long)]
        kind: String,
        /// rust, python, js or c
        #[arg(long, value_name = "LANGUAGE", value_parser = language)]
        lang: Language,
    },
    /// Build a plugin, and print the path of its component
    Build(Folder),
    /// Build a plugin at each change, swap it into every running Diorama, and show what it says
    Dev(Folder),
    /// Build a plugin, and run the tests in its plugin.toml
    Test(Folder),
    /// Print what a plugin imports, exports and contributes, with the schemas of its tools
    Inspect {
        /// An installed plugin, or a component's file
        plugin: String,
        #[arg(long)]
        json: bool,
    },
    /// Call a tool or an exported function, and print its result as JSON
    Call(call::Call),
    /// Run one of a plugin's commands
    Run {
        plugin: String,
        command: String,
        /// The world that it sees and acts on
        world: Option<PathBuf>,
    },
    /// Install a plugin, pinned by its digest
    Add {
        /// A component's file, a plugin's folder, or a reference such as ghcr.io/owner/name:1.0
        source: String,
        /// The name to install it under
        #[arg(long = "as", value_name = "NAME")]
        name: Option<String>,
    },
    /// List the plugins in load order
    List {
        /// List those that this world needs instead
        #[arg(long, value_name = "WORLD")]
        world: Option<PathBuf>,
        #[arg(long)]
        json: bool,
    },
    /// Remove a plugin, with its settings, its grants and its storage
    Remove { name: String },
    /// Start a plugin that was disabled
    Enable { name: String },
    /// Stop a plugin, and keep all that is its own
    Disable { name: String },
    /// Move a world to the installed versions of its plugins, in one step that can be undone
    Upgrade {
        world: PathBuf,
        /// Only this one
        plugin: Option<String>,
    },
    /// Let a plugin use a folder, a host or a secret
    Grant(grant::Grant),
    /// List the grants
    Grants { plugin: Option<String> },
    /// End grants at once
    Revoke {
        /// A grant's number, or a plugin for all of its grants
        #[arg(value_name = "NUMBER | PLUGIN")]
        which: String,
    },
    /// Print what plugins used and were refused
    Audit {
        plugin: Option<String>,
        /// How many of the latest entries
        #[arg(long, value_name = "COUNT", default_value_t = 200)]
        last: u32,
    },
}

#[derive(clap::Args)]
pub struct Folder {
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

fn language(name: &str) -> Result<Language> {
    let found = Language::ALL.into_iter().find(|it| it.name() == name);
    found.ok_or_else(|| {
        anyhow!(
            "the languages are {}",
            Language::ALL.map(Language::name).join(", ")
        )
    })
}

/// An installed plugin, or else the component in a file.
fn entry(context: &Context, plugin: &str) -> Result<Entry> {
    let plugins = context.host.plugins();
    match plugins.mounted().entry(plugin) {
        Some(entry) => Ok(entry.clone()),
        None if Path::new(plugin).is_file() || plugin.ends_with(".wasm") => {
            Ok(plugins.inspect(Path::new(plugin))?)
        }
        None => bail!(Error::Unknown(plugin.to_owned())),
    }
}

pub async fn run(context: &Context, command: Command) -> Result<()> {
    let plugins = context.host.plugins();
    match command {
        Command::New { folder, kind, lang } => author::new(context, &folder, &kind, lang),
        Command::Build(it) => {
            context.print(author::build(context, &Project::open(&it.folder)?)?.display())
        }
        Command::Dev(it) => author::dev(context, &it.folder).await,
        Command::Test(it) => test::run(context, &Project::open(&it.folder)?),
        Command::Inspect { plugin, json } => list::inspect(context, &plugin, json).await,
        Command::Call(call) => call::run(context, call).await,
        Command::Run {
            plugin,
            command,
            world,
        } => {
            let message = match world {
                Some(path) => context.open(&path)?.run_command(&plugin, &command).await?,
                None => {
                    let answer = context.host.run_command(&plugin, &command, None).await?;
                    if !answer.actions.is_empty() {
                        context.note("The command asked for actions; name a world for them");
                    }
                    answer.message
                }
            };
            message
                .iter()
                .flat_map(|it| it.lines())
                .try_for_each(|line| context.print(one_line(line)))
        }
        Command::Add { source, name } => add(context, source, name).await,
        Command::List { world: None, json } => list::plugins(context, json).await,
        Command::List {
            world: Some(path),
            json,
        } => list::needs(context, &path, json),
        Command::Remove { name } => {
            plugins.remove(&name)?;
            context.note(format!("Removed {name}, with its grants and its storage"));
            Ok(())
        }
        Command::Enable { name } => Ok(plugins.enable(&name, true)?),
        Command::Disable { name } => Ok(plugins.enable(&name, false)?),
        Command::Upgrade { world, plugin } => {
            context.note(
                match &context.open(&world)?.upgrade(plugin.as_deref()).await?[..] {
                    [] => {
                        "No other version is installed of a plugin that the world uses".to_owned()
                    }
                    names => format!(
                        "Moved to the installed {}; `diorama undo` takes that back",
                        names.join(", ")
                    ),
                },
            );
            Ok(())
        }
        Command::Grant(grant) => grant::give(context, grant),
        Command::Grants { plugin } => grant::list(context, plugin.as_deref()),
        Command::Revoke { which } => grant::revoke(context, &which),
        Command::Audit { plugin, last } => grant::audit(context, plugin.as_deref(), last),
    }
}

async fn add(context: &Context, mut source: String, name: Option<String>) -> Result<()> {
    if Path::new(&source).is_dir() {
        let project = Project::open(Path::new(&source))?;
        source = author::build(context, &project)?
            .to_string_lossy()
            .into_owned();
    }
    let plugins = context.host.plugins();
    let added = plugins.add(&source, name.as_deref()).await?;
    if added.is_update {
        context.note("This version has none of the last one's grants. Each world keeps the version that it uses until `diorama plugin upgrade WORLD`");
    }
    if let Some((state, Some(why))) = plugins.remount().entry(&added.name).map(Entry::status) {
        context.note(format!("{} is {state}: {why}", added.name));
    }
    context.print(format_args!("{}  sha256:{}", added.name, added.hash))
}
