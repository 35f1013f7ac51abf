//! Ready-made exports of a tiny model that knows two answers. `models/export_fixtures.py` makes them.
#![cfg(test)]

use std::sync::Arc;

use diorama_inference::{Decoder, Device, Engine, Hub, Model, Quiet, Sampling, Segment, Store};

const RIVER: &str = "It flows south, past the twelve mills, to the sea.";
const ROAD: &str = "It climbs north, past the twelve farms, to the pass.";

fn write(decoder: &mut Decoder) -> String {
    std::iter::from_fn(|| decoder.next(Sampling::default(), &Quiet).unwrap())
        .take(80)
        .collect()
}

fn check(layout: &str) {
    let home = tempfile::tempdir().unwrap();
    let source = format!("{}/tests/exports/{layout}", env!("CARGO_MANIFEST_DIR"));
    let installed = Store::new(home.path().to_owned(), Hub::from_environment())
        .pull(&source, &Quiet)
        .unwrap();
    let engine = Engine::new(
        concat!(env!("CARGO_TARGET_TMPDIR"), "/home").as_ref(),
        Device::Cpu,
    );
    let load = || Arc::new(Model::load(&engine, &installed.folder, &Quiet).unwrap());
    let ask = |model: &Arc<Model>, rest: &str| {
        let segments = [
            Segment::Markup("<s>Where does the r".into()),
            Segment::Markup(format!("{rest} go?</s><s>")),
        ];
        Decoder::start(Arc::clone(model), &segments, 1, &Quiet).unwrap()
    };
    let model = load();
    assert!(model.chat.template.contains("it.content") && !model.is_tuned);

    let mut decoder = ask(&model, "iver");
    assert_eq!(write(&mut decoder), RIVER);
    decoder.rewind(20);
    assert_eq!(write(&mut decoder), RIVER[20..]);

    // The other answer is a draft that is right in parts, and the prefix comes from disk.
    let mut decoder = ask(&load(), "oad");
    decoder.draft(RIVER);
    assert_eq!(
        (write(&mut decoder).as_str(), decoder.usage().cached),
        (ROAD, 17)
    );
}

#[test]
fn an_export_from_onnxruntime_genai_writes_rewinds_and_drafts() {
    check("genai");
}

#[test]
fn an_export_from_optimum_writes_rewinds_and_drafts() {
    check("optimum");
}
