//! `diorama plugin test`.

use std::fs;
use std::path::{Component, Path};
use std::process::Command;

use anyhow::{Context as _, Result, bail, ensure};
use diorama_author::{Project, Test};

use super::{Context, author};

/// Stands for the test's own folder in its files and commands.
const FOLDER: &str = "{folder}";

pub fn run(context: &Context, project: &Project) -> Result<()> {
    ensure!(!project.tests.is_empty(), "plugin.toml has no [[test]]");
    let component = author::build(context, project)?;
    let mut failed = 0;
    for test in &project.tests {
        match try_one(context, &project.name, &component, test) {
            Ok(()) => context.print(format_args!("ok    {}", test.name))?,
            Err(error) => {
                failed += 1;
                context.print(format_args!("FAIL  {}: {error}", test.name))?;
            }
        }
    }
    ensure!(
        failed == 0,
        "{failed} of {} tests failed",
        project.tests.len()
    );
    Ok(())
}

fn try_one(context: &Context, name: &str, component: &Path, test: &Test) -> Result<()> {
    let (folder, home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let expand = |text: &str| text.replace(FOLDER, &folder.path().to_string_lossy());
    for (path, text) in &test.files {
        ensure!(
            path.components()
                .all(|it| matches!(it, Component::Normal(_))),
            "{} is not inside the test's folder",
            path.display()
        );
        let path = folder.path().join(path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, expand(text))?;
    }
    let diorama = |arguments: &[String]| -> Result<(bool, String)> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(arguments)
            .current_dir(&folder)
            .env("DIORAMA_HOME", home.path());
        command
            .env("DIORAMA_CACHE", &context.host.home.cache)
            .env_remove("DIORAMA_PROFILE")
            .env_remove("DIORAMA_MODEL");
        // So that a test of wasi-nn does not fetch it again.
        command.envs(
            context
                .host
                .inference_library()
                .map(|path| ("ORT_DYLIB_PATH", path)),
        );
        let output = command.output()?;
        Ok((
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        ))
    };
    let (is_added, mut printed) =
        diorama(&["plugin", "add", &component.to_string_lossy(), "--as", name].map(str::to_owned))?;
    ensure!(is_added, "{printed}");
    ensure!(!test.commands.is_empty(), "it has no commands");
    for (number, line) in (1..).zip(&test.commands) {
        let words = shlex::split(line)
            .with_context(|| format!("a quotation mark is left open in `{line}`"))?;
        let words: Vec<_> = words
            .iter()
            .skip_while(|it| *it == "diorama")
            .map(|it| expand(it))
            .collect();
        let has_worked;
        (has_worked, printed) = diorama(&words)?;
        if has_worked == (test.fails && number == test.commands.len()) {
            bail!(
                "`{line}` {}:\n{printed}",
                if has_worked { "was to fail" } else { "failed" }
            );
        }
    }
    match test.prints.iter().find(|it| !printed.contains(&expand(it))) {
        Some(missing) => bail!("the last command did not print `{missing}`, but:\n{printed}"),
        None => Ok(()),
    }
}
