//! The time from an action to the new tree, to its being saved, and to reopen, on small and large
//! worlds.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_session::{Home, Host, Input, Origin, Unobserved, World};

const FORM: &str = r#"
presses = state(0)
total = 0
for n in range(28):
    total += number(f"Number {n}", n)
name = text("Name")
if button("Add"):
    presses += 1
metric("Total", total + presses)
"#;

const LEDGER: &str = r#"
rows = state([{"item": f"Item {n}", "kind": n % 7, "amount": n * 0.25} for n in range(COUNT)])
name = text("Name")
if button("Add"):
    rows.append({"item": name, "kind": 0, "amount": 1.5})
metric("Total", sum(row["amount"] for row in rows))
table(rows)
"#;

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |share: f64| times[((times.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e3;
    format!("{:.2} / {:.2}", at(0.5), at(0.99))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let host = Host::new(Home::from_environment()?, Arc::new(Unobserved))?;
    let folder = tempfile::tempdir()?;
    let ledger = |count: &str| LEDGER.replace("COUNT", count);
    println!(
        "Milliseconds, median / 99th percentile\n\n| world | typing | a press | saving | reopening |\n|---|---|---|---|---|"
    );
    for (name, program, rounds) in [
        ("30 controls", FORM.to_owned(), 1000),
        ("100 rows", ledger("100"), 300),
        ("10,000 rows", ledger("10000"), 30),
        ("100,000 rows", ledger("100000"), 5),
    ] {
        let path = folder.path().join(name);
        let mut world = World::create(&host, Some(&path), Origin::Program(program)).await?;
        world.act(Input::click("Add")).await?;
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
            World::open(&host, &path)?.tree().await?;
            lap(3);
        }
        println!("| {name} | {} |", times.map(summary).join(" | "));
    }
    Ok(())
}
