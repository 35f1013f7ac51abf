//! The time from an action to the new tree, to its being saved, and to reopen, on small and large
//! worlds. With `STREAMLIT_PYTHON` naming a Python that has Streamlit, that is timed too.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_session::data::Options;
use diorama_session::{Dataset, Home, Host, Input, Origin, Unobserved, World};

type Outcome<T> = Result<T, Box<dyn Error>>;

const FORM: &str = include_str!("form.txt");

const LOOP: &str = r#"presses = state(0)
name = text("Name")
amount = 0
for n in range(28):
    amount += number(f"Number {n}", n)
if button("Add"):
    presses += 1
metric("Total", amount + presses)
"#;

/// `TOTAL` adds up the rows of the kind that is typed.
const LEDGER: &str = r#"rows = state([])
name = text("Name")
kind = "kind " + name[-1:]
if button("Add"):
    rows.append({"day": today(), "item": name, "kind": kind, "amount": 1.5})
TOTAL
metric("Total", amount)
table(rows)
"#;

const HELPERS: &str = r#"amount = total(where(rows, kind=kind), "amount")"#;
const COMPREHENSION: &str = r#"amount = sum(row["amount"] for row in rows if row["kind"] == kind)"#;
const PLAIN_LOOP: &str = r#"amount = 0
for row in rows:
    if row["kind"] == kind:
        amount += row["amount"]"#;

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |share: f64| times[((times.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e3;
    format!("{:.3} / {:.3}", at(0.5), at(0.99))
}

fn ledger(folder: &Path, rows: usize) -> Outcome<Dataset> {
    let line = |n: usize| {
        format!(
            "2026-{:02}-{:02},Item {n},kind {},{}.{:02}\n",
            n % 12 + 1,
            n % 28 + 1,
            n % 10,
            n % 500,
            n % 100
        )
    };
    let path = folder.join("rows.csv");
    std::fs::write(
        &path,
        format!(
            "day,item,kind,amount\n{}",
            (0..rows).map(line).collect::<String>()
        ),
    )?;
    Ok(Dataset::read(&path, &Options::default())?)
}

async fn time(host: &Arc<Host>, mut world: World, rounds: usize) -> Outcome<String> {
    let mut times: [Vec<Duration>; 4] = Default::default();
    for round in 0..rounds {
        let mut started = Instant::now();
        let mut lap = |column: usize| {
            times[column].push(std::mem::replace(&mut started, Instant::now()).elapsed())
        };
        world
            .stage(Input::set("Name", format!("name {round}")))
            .await?;
        lap(0);
        world.stage(Input::click("Add")).await?;
        lap(1);
        world.save().await?;
        lap(2);
        if round % (rounds / 10).max(1) == 0 {
            World::open(host, world.path())?.tree().await?;
            lap(3);
        }
    }
    Ok(times.map(summary).join(" | "))
}

fn time_streamlit(python: &std::ffi::OsStr, program: &str) -> Outcome<String> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/streamlit_peer.py");
    let mut peer = Command::new(python)
        .args([script, "300"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    peer.stdin
        .take()
        .ok_or("no pipe")?
        .write_all(program.as_bytes())?;
    let output = peer.wait_with_output()?;
    if !output.status.success() {
        return Err("the Streamlit app failed".into());
    }
    let mut times: [Vec<Duration>; 2] = Default::default();
    for (at, seconds) in String::from_utf8(output.stdout)?
        .split_whitespace()
        .enumerate()
    {
        times[at % 2].push(Duration::from_secs_f64(seconds.parse()?));
    }
    Ok(times.map(summary).join(" | "))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let host = Host::new(Home::from_environment()?, Arc::new(Unobserved))?;
    let folder = tempfile::tempdir()?;
    let wanted = std::env::args()
        .skip(1)
        .find(|it| !it.starts_with('-'))
        .unwrap_or_default();
    println!(
        "Milliseconds, median / 99th percentile\n\n| world | typing | a press | saving | reopening |\n|---|---|---|---|---|"
    );
    let ledgers = [
        ("helpers", HELPERS, 100, 300),
        ("helpers", HELPERS, 1000, 300),
        ("helpers", HELPERS, 100_000, 100),
        ("a comprehension", COMPREHENSION, 100_000, 100),
        ("a `for` loop", PLAIN_LOOP, 100_000, 5),
    ];
    let ledgers = ledgers.map(|(how, code, rows, rounds)| {
        (
            format!("{rows} rows, {how}"),
            LEDGER.replace("TOTAL", code),
            rows,
            rounds,
        )
    });
    let forms = [("30 controls", FORM), ("30 controls from a loop", LOOP)]
        .map(|(name, program)| (name.to_owned(), program.to_owned(), 0, 3000));
    for (name, program, rows, rounds) in forms
        .into_iter()
        .chain(ledgers)
        .filter(|(name, ..)| name.contains(&wanted))
    {
        let mut world = World::create(
            &host,
            Some(&folder.path().join(&name)),
            Origin::Program(program.clone()),
        )
        .await?;
        if rows > 0 {
            world
                .import(&ledger(folder.path(), rows)?, "rows", None)
                .await?;
        }
        println!("| {name} | {} |", time(&host, world, rounds).await?);
        if let Some(python) = std::env::var_os("STREAMLIT_PYTHON").filter(|_| rows == 0) {
            println!(
                "| the same in Streamlit | {} | | |",
                time_streamlit(&python, &program)?
            );
        }
    }
    Ok(())
}
