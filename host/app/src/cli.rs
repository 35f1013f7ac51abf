//! The command line's grammar, and which command runs for it.

use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use diorama_session::registry::Layers;
use diorama_session::{Device, Home, Move, Origin, read_program};

use crate::commands::{self, Context};
use crate::export::Picture;
use crate::window::Request;

/// Describe a tool, and a local model writes it: real software that keeps its data.
#[derive(Parser)]
#[command(name = "diorama", version)]
struct Cli {
    /// A world to open in the window, a program or a table file to start one from, or a request for a new one
    #[arg(value_name = "WORLD | PROGRAM.py | DATA | REQUEST")]
    subject: Option<String>,
    #[command(flatten)]
    model: ModelChoice,
    /// Use the configuration in profiles/NAME.toml in the data folder, under your own
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        env = "DIORAMA_PROFILE",
        help_heading = "Configuration"
    )]
    profile: Option<String>,
    /// A TOML file, or a row such as limits.call-seconds=60, over all other configuration
    #[arg(
        long,
        global = true,
        value_name = "FILE | ROW",
        help_heading = "Configuration"
    )]
    patch: Vec<String>,
    /// Where models run: auto, cpu or gpu. `auto` takes a real GPU if one works [env: DIORAMA_DEVICE]
    #[arg(long, global = true, help_heading = "Configuration")]
    device: Option<Device>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
struct ModelChoice {
    /// The model that writes, instead of the chosen one: owner/name[@revision] on the Hugging Face hub, a folder, or an added server
    #[arg(long = "model", value_name = "NAME", env = "DIORAMA_MODEL")]
    name: Option<String>,
}

#[derive(Args)]
#[group(multiple = false)]
struct Source {
    /// What you want, in words
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// A Python file to use as the program
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

#[derive(Args)]
struct Writing {
    world: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    model: ModelChoice,
}

impl Writing {
    fn origin(&self, context: &Context) -> Result<Origin> {
        Ok(match &self.source.program {
            Some(path) => Origin::Program(read_program(path)?),
            // A surface plugin that is given no arguments.
            None if self.source.prompt.is_none() => Origin::Program("{}\n".to_owned()),
            None => Origin::Request {
                words: self.source.prompt.clone().unwrap_or_default(),
                model: context.model(self.model.name.clone())?,
                about: None,
            },
        })
    }
}

/// A world, and a point in its history.
#[derive(Args)]
pub struct Place {
    pub world: PathBuf,
    /// An event's number, a checkpoint or a branch, instead of the present
    #[arg(long, value_name = "EVENT")]
    pub at: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a world from a request or a program
    #[command(group = clap::ArgGroup::new("start").required(true).multiple(true).args(["prompt", "program", "surface"]))]
    New {
        /// The installed plugin that draws the world, in place of a Python program
        #[arg(long, value_name = "PLUGIN", conflicts_with_all = ["prompt", "data"])]
        surface: Option<String>,
        #[command(flatten)]
        writing: Writing,
        /// A CSV, TSV, xlsx or JSON file to build the world over
        #[arg(long, value_name = "FILE")]
        data: Option<PathBuf>,
        /// The name of the list that holds its rows
        #[arg(long = "as", value_name = "NAME", requires = "data")]
        name_of_list: Option<String>,
        #[command(flatten)]
        reading: commands::import::Reading,
    },
    /// Change a world's program or its look, and keep its data
    #[command(group = clap::ArgGroup::new("change").required(true).args(["prompt", "program", "look"]))]
    Edit {
        #[command(flatten)]
        writing: Writing,
        /// The id or label of the control that the request is about
        #[arg(long, value_name = "TARGET", conflicts_with = "program")]
        control: Option<String>,
        /// Words to paint the world in, such as "brushed copper at dusk", or `plain`
        #[arg(
            long,
            value_name = "TEXT",
            allow_hyphen_values = true,
            conflicts_with = "control"
        )]
        look: Option<String>,
    },
    /// Ask again for the present program, and put a different one on a sibling branch
    Retry {
        world: PathBuf,
        #[command(flatten)]
        model: ModelChoice,
        /// Only print what would be sent to the model's server
        #[arg(long)]
        dry_run: bool,
    },
    /// Run a program from a file, and again whenever the file is saved
    Watch(commands::watch::Watch),
    /// Set a world's look, colours, font, logo or size
    Style(commands::style::Style),
    /// Put the rows of a file into one of a world's lists
    Import(commands::import::Import),
    /// Write a copy of a world to share, the rows of a table, or a picture of each page
    Export(commands::export::Export),
    /// Print a world's variables, also those that its program no longer names
    State {
        #[command(flatten)]
        place: Place,
        #[arg(long)]
        json: bool,
    },
    /// Print how the program and the values differ between two points
    Diff {
        world: PathBuf,
        /// An event's number, a checkpoint or a branch
        from: String,
        /// Another, instead of the present
        to: Option<String>,
    },
    /// Bring a row, a value or the program from any point into the present, and keep all else
    Bring(commands::state::Bring),
    /// Print what a world shows
    Show {
        #[command(flatten)]
        place: Place,
        /// Print the semantic tree as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a world's program
    Source(Place),
    /// Set inputs and press buttons, in the order given: all of them, or none if one fails
    #[command(group = clap::ArgGroup::new("actions").required(true).multiple(true))]
    Act {
        world: PathBuf,
        /// Give a value to the input with this id or label
        #[arg(
            long,
            value_name = "TARGET=VALUE",
            group = "actions",
            allow_hyphen_values = true
        )]
        set: Vec<String>,
        /// Press the button with this id or label
        #[arg(
            long,
            value_name = "TARGET",
            group = "actions",
            allow_hyphen_values = true
        )]
        click: Vec<String>,
    },
    /// Take back one action or edit
    Undo { world: PathBuf },
    /// Bring back what was undone
    Redo { world: PathBuf },
    /// List every event
    History {
        world: PathBuf,
        /// Only those with these words in their summary, their values or their program
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
        #[arg(long)]
        json: bool,
    },
    /// Make a branch and go to it
    Fork {
        #[command(flatten)]
        place: Place,
        name: String,
    },
    /// Go to a branch
    Switch { world: PathBuf, name: String },
    /// Give a point in the history a name
    Checkpoint {
        #[command(flatten)]
        place: Place,
        name: String,
    },
    /// Go to an event or a checkpoint; what came after it stays reachable
    Restore { world: PathBuf, event: String },
    /// Replay the log and compare it with what was stored
    Verify { world: PathBuf },
    /// Draw a world into a PNG file, without a window
    Shot {
        #[command(flatten)]
        place: Place,
        #[arg(value_name = "OUT.png")]
        output: PathBuf,
        #[command(flatten)]
        picture: Picture,
    },
    /// Fetch, add, test, choose and remove models
    #[command(subcommand)]
    Model(commands::model::Command),
    /// Write, install, call and control plugins
    #[command(subcommand)]
    Plugin(commands::plugin::Command),
    /// Keep secrets for plugins in the system keyring
    #[command(subcommand)]
    Secret(commands::secret::Command),
    /// Show the configuration
    #[command(subcommand)]
    Config(commands::config::Command),
    /// List the functions that a program may call
    Functions,
    /// Check that this machine can run Diorama
    Doctor,
}

pub fn run() -> Result<()> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    let layers = Layers {
        profile: cli.profile,
        patches: cli.patch,
    };
    let home = Home::from_environment()?;
    let context = Context::new(Home {
        layers,
        device: cli.device.unwrap_or(home.device),
        ..home
    })?;
    let Some(command) = cli.command else {
        return commands::open::run(context, cli.subject.as_deref(), cli.model.name);
    };
    if cli.subject.is_some() || matches.value_source("name") == Some(ValueSource::CommandLine) {
        Cli::command()
            .error(
                ErrorKind::ArgumentConflict,
                "a command's arguments go after its name",
            )
            .exit();
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    if let Command::Watch(watch) = &command
        && !watch.no_window
        && commands::open::check_display().is_ok()
    {
        let path = runtime
            .block_on(commands::watch::prepare(&context, watch))?
            .path()
            .to_owned();
        return commands::open::window(
            context.host.home.clone(),
            vec![Request::Open(path), Request::Watch(watch.file.clone())],
            cli.model.name,
        );
    }
    let result = runtime.block_on(async {
        match command {
            Command::New {
                surface,
                writing,
                data,
                name_of_list,
                reading,
            } => {
                let data = data.map(|path| reading.read(&context, &path)).transpose()?;
                let data = data.as_ref().map(|data| (data, name_of_list.as_deref()));
                commands::write::new(
                    &context,
                    &writing.world,
                    surface.as_deref(),
                    writing.origin(&context)?,
                    data,
                )
                .await
            }
            Command::Edit {
                writing,
                look: Some(look),
                ..
            } => commands::style::look(&context, writing.world, look).await,
            Command::Edit {
                writing, control, ..
            } => {
                commands::write::edit(
                    &context,
                    &writing.world,
                    writing.origin(&context)?,
                    control.as_deref(),
                )
                .await
            }
            Command::Watch(watch) => commands::watch::without_window(&context, watch).await,
            Command::Style(style) => commands::style::run(&context, style).await,
            Command::Import(import) => commands::import::run(&context, import).await,
            Command::Export(export) => commands::export::run(&context, export).await,
            Command::State { place, json } => commands::state::list(&context, &place, json).await,
            Command::Diff { world, from, to } => {
                commands::state::diff(&context, &world, &from, to.as_deref()).await
            }
            Command::Bring(bring) => commands::state::bring(&context, bring).await,
            Command::Show { place, json } => commands::show::tree(&context, &place, json).await,
            Command::Source(place) => commands::show::source(&context, &place),
            Command::Act { world, .. } => commands::act::run(&context, &world, &matches).await,
            Command::Undo { world } => {
                commands::navigate::run(&context, &world, None, |_| Move::Undo).await
            }
            Command::Redo { world } => {
                commands::navigate::run(&context, &world, None, |_| Move::Redo).await
            }
            Command::Fork { place, name } => {
                commands::navigate::run(&context, &place.world, place.at, |at| {
                    Move::Fork(name, Some(at))
                })
                .await
            }
            Command::Switch { world, name } => {
                commands::navigate::run(&context, &world, None, |_| Move::Switch(name)).await
            }
            Command::Checkpoint { place, name } => {
                commands::navigate::run(&context, &place.world, place.at, |at| {
                    Move::Checkpoint(name, Some(at))
                })
                .await
            }
            Command::Restore { world, event } => {
                commands::navigate::run(&context, &world, Some(event), Move::Restore).await
            }
            Command::History {
                world,
                json,
                search,
            } => commands::history::run(&context, &world, json, search.as_deref()),
            Command::Verify { world } => commands::verify::run(&context, &world).await,
            Command::Shot {
                place,
                output,
                picture,
            } => commands::shot::run(&context, &place, &output, picture).await,
            Command::Retry {
                world,
                model,
                dry_run,
            } => {
                commands::write::retry(&context, &world, &context.model(model.name)?, dry_run).await
            }
            Command::Model(command) => commands::model::run(&context, command).await,
            Command::Functions => commands::functions::run(&context).await,
            Command::Plugin(command) => commands::plugin::run(&context, command).await,
            Command::Secret(command) => commands::secret::run(&context, command),
            Command::Config(command) => commands::config::run(&context, command),
            Command::Doctor => commands::doctor::run(&context).await,
        }
    });
    // A plugin that was stopped may have left a thread waiting for a file or a name.
    runtime.shutdown_background();
    context.finish(result)
}
