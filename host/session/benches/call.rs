//! Times calls into a plugin beside Extism, and how soon a cached Python plugin answers.
//!
//! `PYTHON_PLUGIN` names a build of the Python template for a tool.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use diorama_session::{Home, Host, Tools, Unobserved};
use diorama_tree::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;

/// Builds a package of `benches/plugins`, and returns the path of `file`.
fn build(package: &str, target: Option<&str>, file: &str) -> Outcome<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins-target");
    let mut cargo = Command::new("cargo");
    cargo
        .args([
            "build",
            "--release",
            "--locked",
            "--package",
            package,
            "--target-dir",
        ])
        .arg(&folder);
    cargo.args(target.iter().flat_map(|it| ["--target", it]));
    match cargo
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/plugins"))
        .status()?
        .success()
    {
        true => Ok(folder
            .join(target.unwrap_or_default())
            .join("release")
            .join(file)),
        false => Err(format!("{package} does not build").into()),
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let host = || Host::new(Home::at(folder.path().to_owned()), Arc::new(Unobserved));
    let ours = build("echo", Some("wasm32-wasip2"), "echo.wasm")?;
    let theirs = build(
        "extism-echo",
        Some("wasm32-unknown-unknown"),
        "extism_echo.wasm",
    )?;
    let peer = build("extism-peer", None, "extism-peer")?;
    host()?.plugins().add(&ours.to_string_lossy(), None).await?;
    let mut tools = Tools::new(host()?.plugin("echo")?);

    println!("| text there and back | Diorama, µs | Extism, µs | ratio |\n|---|---|---|---|");
    for (bytes, calls) in [(16, 100_000), (1 << 16, 5_000)] {
        let arguments = Value::record([("text", "x".repeat(bytes).into())]);
        let (mut own, mut peers) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let started = Instant::now();
            for _ in 0..calls {
                let returned = tools.call_described("echo", &arguments).await?;
                assert_eq!(returned.field("text").as_text().map(str::len), Some(bytes));
            }
            own.push(started.elapsed().as_secs_f64() * 1e6 / calls as f64);
            let output = Command::new(&peer)
                .arg(&theirs)
                .args([bytes, calls].map(|it| it.to_string()))
                .output()?;
            peers.push(String::from_utf8(output.stdout)?.trim().parse()?);
        }
        let (own, peers) = (median(own), median(peers));
        println!(
            "| {bytes} bytes | {own:.2} | {peers:.2} | {:.1} |",
            peers / own
        );
    }

    let Ok(python) = std::env::var("PYTHON_PLUGIN") else {
        return Err("set PYTHON_PLUGIN to time a Python plugin too".into());
    };
    host()?.plugins().add(&python, Some("python")).await?;
    let mut times = Vec::new();
    for _ in 0..21 {
        let started = Instant::now();
        let mut tools = Tools::new(host()?.plugin("python")?);
        tools
            .call_described("count-words", &Value::record([("text", "a b".into())]))
            .await?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    println!(
        "\nFrom a new host to a cached Python plugin's first answer: {:.1} ms",
        median(times)
    );
    Ok(())
}
