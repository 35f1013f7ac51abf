//! The time from a request to a saved world or edit with the model loaded, beside llama.cpp writing
//! as many tokens after the same prompt.
//!
//! `DIORAMA_HOME` says where the default model is kept. `LLAMA_URL` is the address of a
//! `llama-server` with the same model at 4 bits and as many threads.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use diorama_session::{Home, Host, Observer, Origin, Progress, World, default_model, prepare};
use diorama_tree::Node;
use parking_lot::Mutex;
use serde_json::{Value as Json, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each request with a change to it. None is among the examples or the cases.
const REQUESTS: &str = include_str!("requests.txt");

#[derive(Default)]
struct FirstControl(Mutex<Option<Instant>>);

impl Observer for FirstControl {
    fn progress(&self, _: Progress) {}

    fn preview(&self, tree: &Node) {
        if tree.controls().next().is_some() {
            self.0.lock().get_or_insert_with(Instant::now);
        }
    }
}

/// The first prompt for the world's last step, and the last reply as it stood at the end.
fn exchange(world: &World) -> Outcome<(Vec<Json>, String)> {
    let hash = world
        .log()
        .event(world.head().event)?
        .transcript
        .ok_or("no model wrote")?;
    let entries: Vec<Json> = serde_json::from_str(&world.log().blob(&hash)?)?;
    let mut reply = String::new();
    for entry in &entries {
        let kept = entry["rewound_to"]
            .as_u64()
            .or(entry["prompt"].is_array().then_some(0));
        reply.truncate(kept.map_or(reply.len(), |length| length as usize));
        reply.extend(entry["wrote"].as_str().or(entry["forced"].as_str()));
    }
    let messages = entries[0]["prompt"]
        .as_array()
        .ok_or("there is no prompt")?;
    Ok((
        messages
            .iter()
            .map(|it| json!({"role": it["speaker"], "content": it["text"]}))
            .collect(),
        reply,
    ))
}

/// The seconds that llama.cpp takes for the world's last exchange, with all but the request in its cache.
fn peer(url: &str, world: &World, is_edit: bool) -> Outcome<f64> {
    let post = |path: &str, body: Json| -> Outcome<Json> {
        Ok(ureq::post(format!("{url}/{path}"))
            .send_json(body)?
            .body_mut()
            .read_json()?)
    };
    let (messages, reply) = exchange(world)?;
    let tokens = post("tokenize", json!({"content": reply}))?["tokens"]
        .as_array()
        .map_or(0, Vec::len);
    let complete = |messages: &[Json], count: usize| {
        let body = json!({"messages": messages, "max_tokens": count, "ignore_eos": true, "temperature": 0});
        post("v1/chat/completions", body)
    };
    let known = if is_edit { messages.len() - 1 } else { 1 };
    complete(
        &[
            &messages[..known],
            &[json!({"role": "user", "content": ""})],
        ]
        .concat(),
        1,
    )?;
    let started = Instant::now();
    complete(&messages, tokens + 1)?;
    Ok(started.elapsed().as_secs_f64())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let (watcher, folder) = (Arc::new(FirstControl::default()), tempfile::tempdir()?);
    let host = Host::new(Home::from_environment()?, watcher.clone())?;
    let model = std::env::var("DIORAMA_MODEL").unwrap_or(default_model().to_owned());
    let request = |words: &str| Origin::Request {
        words: words.to_owned(),
        model: model.clone(),
        about: None,
    };
    let url = std::env::var("LLAMA_URL").ok();
    let beside = |world: &World, is_edit| {
        url.as_ref()
            .map_or(Ok(f64::NAN), |url| peer(url, world, is_edit))
    };
    host.pull_model(&model)?;
    let (mut controls, mut new, mut edits) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (words, change)) in REQUESTS
        .lines()
        .filter_map(|line| line.split_once(" | "))
        .enumerate()
    {
        // As in the window, where this runs while the request is typed.
        prepare(&host, &model, "", None).await;
        watcher.0.lock().take();
        let started = Instant::now();
        let mut world = World::create(
            &host,
            Some(&folder.path().join(format!("{number}.world"))),
            request(words),
        )
        .await?;
        new.push((started.elapsed().as_secs_f64(), beside(&world, false)?));
        controls.extend(watcher.0.lock().map(|at| (at - started).as_secs_f64()));

        prepare(&host, &model, "", Some(&world)).await;
        let started = Instant::now();
        match world.edit(request(change)).await {
            Ok(_) => edits.push((started.elapsed().as_secs_f64(), beside(&world, true)?)),
            Err(error) => println!("{change}: {error}"),
        }
    }
    println!(
        "The first control shows after a median of {:.2} s\n",
        median(controls.into_iter())
    );
    println!(
        "| | median seconds | llama.cpp | median ratio | ratio of the sums |\n|---|---|---|---|---|"
    );
    for (name, times) in [("new worlds", new), ("edits", edits)] {
        let (ours, theirs) = (times.iter().map(|it| it.0), times.iter().map(|it| it.1));
        let (ratio, sums) = (
            median(times.iter().map(|it| it.1 / it.0)),
            theirs.clone().sum::<f64>() / ours.clone().sum::<f64>(),
        );
        println!(
            "| {} {name} | {:.2} | {:.2} | {ratio:.2} | {sums:.2} |",
            times.len(),
            median(ours),
            median(theirs)
        );
    }
    Ok(())
}
