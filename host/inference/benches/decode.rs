//! Tokens per second of the default model, without drafting, beside llama.cpp if that is given.
//!
//! `LLAMA_BENCH` names a `llama-bench` binary and `LLAMA_MODEL` the same model as a Q4_0 file.
//! `DIORAMA_HOME` says where our model is kept.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use diorama_inference::{Device, Engine, Hub, Network, Quiet, Store, default_model};

const DEPTH: usize = 512;
const PROMPT: usize = 128;
const DECODED: usize = 64;
const ROUNDS: u32 = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let home = PathBuf::from(std::env::var_os("DIORAMA_HOME").ok_or("set DIORAMA_HOME")?);
    let model =
        Store::new(home.join("models"), Hub::from_environment()).pull(default_model(), &Quiet)?;
    let engine = Engine::new(&home, Device::from_environment()?);
    let mut network = Network::load(&engine, &model.folder, &Quiet)?;
    engine
        .places()
        .values()
        .for_each(|place| println!("On {place}"));
    let threads = std::thread::available_parallelism()?;
    println!("{threads} threads, {DEPTH} tokens deep; tokens per second, reading and decoding");

    let mut random = fastrand::Rng::with_seed(1);
    let mut tokens = |count| {
        (0..count)
            .map(|_| random.u32(100..30_000))
            .collect::<Vec<_>>()
    };
    let context = tokens(DEPTH);
    network.logits(&context, Vec::new, &Quiet)?;
    for _ in 0..ROUNDS {
        let started = Instant::now();
        network.logits(
            &[context.clone(), tokens(PROMPT)].concat(),
            Vec::new,
            &Quiet,
        )?;
        let reading = PROMPT as f64 / started.elapsed().as_secs_f64();

        let sequence = [context.clone(), tokens(DECODED)].concat();
        let started = Instant::now();
        for length in DEPTH + 1..=sequence.len() {
            network.logits(&sequence[..length], Vec::new, &Quiet)?;
        }
        let decoding = DECODED as f64 / started.elapsed().as_secs_f64();
        println!("diorama    {reading:6.1} {decoding:6.1}");

        if let (Ok(binary), Ok(file)) = (std::env::var("LLAMA_BENCH"), std::env::var("LLAMA_MODEL"))
        {
            let options = format!("-t {threads} -d {DEPTH} -p {PROMPT} -n {DECODED} -r 1 -o json");
            let output = Command::new(binary)
                .args(["-m", &file])
                .args(options.split(' '))
                .output()?;
            let results: serde_json::Value = serde_json::from_slice(&output.stdout)?;
            let speed = |test: usize| {
                results[test]["avg_ts"]
                    .as_f64()
                    .ok_or("llama-bench gave no result")
            };
            println!("llama.cpp  {:6.1} {:6.1}", speed(0)?, speed(1)?);
        }
    }
    Ok(())
}
