//! Prints the mean microseconds of a round trip through Extism, with no limits set.
//!
//! usage: extism-peer PLUGIN.wasm BYTES CALLS

use std::time::Instant;

use extism::{Error, Manifest, Plugin, Wasm};

fn main() -> Result<(), Error> {
    let arguments: Vec<_> = std::env::args().collect();
    let mut plugin = Plugin::new(
        Manifest::new([Wasm::data(std::fs::read(&arguments[1])?)]),
        [],
        false,
    )?;
    let (text, calls) = (
        "x".repeat(arguments[2].parse()?),
        arguments[3].parse::<u32>()?,
    );
    let mut round = || {
        let started = Instant::now();
        for _ in 0..calls {
            assert_eq!(plugin.call::<&str, &str>("echo", &text)?.len(), text.len());
        }
        Ok::<_, Error>(started.elapsed())
    };
    round()?;
    println!("{}", round()?.as_secs_f64() * 1e6 / f64::from(calls));
    Ok(())
}
