//! `diorama plugin new`, `build` and `dev`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use diorama_author::{Language, Project};
use diorama_session::registry::{Dev, Watcher, check_name};

use super::Context;

/// How often `dev` looks for new lines in the plugin's log.
const LOG_POLL: Duration = Duration::from_millis(100);

pub fn new(context: &Context, folder: &Path, kind: &str, language: Language) -> Result<()> {
    let name = std::path::absolute(folder)?
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
    let name = Some(name.trim_matches(['-', '_']))
        .filter(|it| !it.is_empty())
        .unwrap_or("plugin");
    let project = Project::start(folder, name, kind, language)?;
    let quoted = shlex::try_quote(&folder.to_string_lossy())?.into_owned();
    context.note(format!("Started {name}. Next: `diorama plugin test {quoted}`, or `diorama plugin dev {quoted}` beside a window"));
    context.print(project.folder.display())
}

pub fn build(context: &Context, project: &Project) -> Result<PathBuf> {
    check_name(&project.name)?;
    context.note(format!("Building {}", project.name));
    Ok(project.build()?)
}

pub async fn dev(context: &Context, folder: &Path) -> Result<()> {
    let project = Project::open(folder)?;
    let mut dev = context
        .host
        .plugins()
        .develop(&project.name, &project.folder)?;
    let root = project.folder.clone();
    let mut watcher = Watcher::new(move |path| Project::is_source(&root, path))?;
    watcher.add(&project.folder, true)?;
    loop {
        if let Err(error) = swap(context, &project, &dev) {
            context.note(format!("error: {error}. The last good build stays"));
        }
        while tokio::time::timeout(LOG_POLL, watcher.changed())
            .await
            .is_err()
        {
            dev.news()
                .lines()
                .for_each(|line| context.note(format!("[{}] {line}", project.name)));
        }
    }
}

fn swap(context: &Context, project: &Project, dev: &Dev<'_>) -> Result<()> {
    let started = Instant::now();
    dev.swap(&build(context, project)?)?;
    let mounted = context.host.plugins().remount();
    let (name, seconds) = (&project.name, started.elapsed().as_secs_f32());
    context.note(match mounted.entry(name).map(|it| it.status()) {
        Some((state, Some(why))) => format!("{name} is {state}: {why}"),
        _ => format!("{name} is live after {seconds:.1} s, until this is stopped"),
    });
    Ok(())
}
