//! `diorama [WORLD | PROGRAM.py | DATA | REQUEST]`: opens the window.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use diorama_display::GraphicsError;
use diorama_session::data::{Options, is_table_file};
use diorama_session::{Error, Home, Log, Origin, read_program};
use egui::ViewportBuilder;

use super::Context;
use crate::export::has_ending;
use crate::window::{Request, Window};

pub fn run(context: Context, subject: Option<&str>, model: Option<String>) -> Result<()> {
    let first = subject
        .map(|subject| first_request(&context, subject, &model))
        .transpose()?;
    let home = context.host.home.clone();
    drop(context);
    window(home, first.into_iter().collect(), model)
}

pub fn window(home: Home, first: Vec<Request>, model: Option<String>) -> Result<()> {
    check_display()?;
    let viewport = ViewportBuilder::default()
        .with_app_id("diorama")
        .with_inner_size([1240.0, 820.0])
        .with_min_inner_size([480.0, 400.0]);
    let options = eframe::NativeOptions {
        viewport,
        ..eframe::NativeOptions::default()
    };
    let create = |creation: &eframe::CreationContext| {
        Ok(Box::new(Window::new(&creation.egui_ctx, home, model, first)?) as _)
    };
    eframe::run_native("Diorama", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::Wgpu(_) => {
            GraphicsError("no adapter can draw in this window".to_owned()).into()
        }
        eframe::Error::AppCreation(cause) => anyhow!("{cause}"),
        _ => no_display("the display that DISPLAY or WAYLAND_DISPLAY names does not answer"),
    })
}

/// Reads the argument. What is wrong with it is said here, before any window or download.
fn first_request(context: &Context, subject: &str, model: &Option<String>) -> Result<Request> {
    let path = Path::new(subject);
    let has_extension = |ending| has_ending(path, ending);
    let is_file = path.is_file()
        || (!subject.contains(' ')
            && (has_extension("py") || has_extension("world") || is_table_file(path)));
    Ok(match is_file {
        true if has_extension("py") => Request::Create(Origin::Example(read_program(path)?)),
        true if is_table_file(path) => Request::ReadFile(path.to_owned(), Options::default(), None),
        true => Log::open(path).map(|_| Request::Open(path.to_owned()))?,
        false if subject.trim().is_empty() => bail!(Error::EmptyRequest),
        false if has_extension("world") => {
            bail!(diorama_session::FileError::Missing(path.to_owned()))
        }
        false => Request::Create(Origin::Request {
            words: subject.to_owned(),
            model: context.model(model.clone())?,
            about: None,
        }),
    })
}

pub fn check_display() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
    {
        true => Ok(()),
        false => Err(no_display("neither DISPLAY nor WAYLAND_DISPLAY is set")),
    }
}

fn no_display(why: &str) -> anyhow::Error {
    anyhow!(
        "there is no display to open a window on ({why}). Run this from a desktop, or work without a \
         window: `diorama new my.world --prompt \"...\"`, then `diorama show my.world`"
    )
}
