//! ONNX Runtime's GPU provider on a software Vulkan driver, beside the processor.
#![cfg(test)]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use diorama_inference::graph::{Element, Graph, Tensor};
use diorama_inference::{
    Device, Embedder, Engine, Error, Hub, Network, Place, Quiet, Store, Vocabulary,
};

const HOME: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/home");
const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// On the processor, and on the GPU.
static ENGINES: LazyLock<[Arc<Engine>; 2]> = LazyLock::new(|| {
    let driver = std::env::var_os("DIORAMA_TEST_VULKAN").expect("scripts/test names the driver");
    // SAFETY: Each test waits for this before it does anything else.
    unsafe {
        std::env::set_var("VK_ICD_FILENAMES", driver);
        std::env::set_var("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1");
    }
    [Device::Cpu, Device::Gpu].map(|it| Engine::new(HOME.as_ref(), it))
});

fn store() -> Store {
    Store::new(Path::new(HOME).join("models"), Hub::from_environment())
}

#[test]
fn a_language_model_decodes_as_on_the_processor_with_its_cache_on_the_gpu() {
    let engines = ENGINES.clone();
    let folder = store().pull(MODEL, &Quiet).unwrap().folder;
    let [mut cpu, mut gpu] = engines.map(|it| Network::load(&it, &folder, &Quiet).unwrap());
    assert!(gpu.has_cache_on_gpu() && !cpu.has_cache_on_gpu());
    let mut tokens = Vocabulary::load(&folder)
        .unwrap()
        .encode("Monday, Tuesday, Wednesday,")
        .unwrap();
    let best = |logits: &[f32]| {
        (0..logits.len())
            .max_by(|a, b| logits[*a].total_cmp(&logits[*b]))
            .unwrap()
    };
    for step in 0..7 {
        // Going back overwrites the cache.
        tokens.truncate(if step == 5 { 4 } else { usize::MAX });
        let [wanted, got] =
            [&mut cpu, &mut gpu].map(|it| it.logits(&tokens, Vec::new, &Quiet).unwrap());
        let apart: Vec<_> = wanted.iter().zip(got).map(|(a, b)| a - b).collect();
        let shift = apart.iter().sum::<f32>() / apart.len() as f32;
        let error = apart.iter().map(|it| (it - shift).abs()).sum::<f32>() / apart.len() as f32;
        println!("mean error {error}");
        assert!(best(wanted) == best(got) && error < 0.25);
        tokens.push(best(wanted) as u32);
    }
}

#[test]
fn an_embedding_is_near_that_of_the_processor() {
    let [cpu, gpu] = ENGINES.each_ref().map(|it| {
        Embedder::load(it, &store(), &Quiet)
            .unwrap()
            .meaning("a log of books")
            .unwrap()
    });
    let cosine: f32 = cpu.iter().zip(gpu).map(|(a, b)| a * b).sum();
    println!("cosine {cosine}");
    assert!(cosine > 0.98 && matches!(ENGINES[1].places()["embeddings"], Place::Gpu(_)));
}

/// Runs the painter's graph that weaves a material, on a square of some side.
fn weaver(engine: &Arc<Engine>) -> impl Fn(usize) -> Result<Vec<u8>, Error> + use<> {
    let onnx = include_bytes!("../../../models/painter/material.onnx");
    let graph = Graph::load(engine, "material", onnx[..].into(), &Quiet).unwrap();
    move |side| {
        let floats = |name: &str, shape: &[usize], number: fn(f32) -> f32| Tensor {
            name: name.to_owned(),
            shape: shape.into(),
            element: Element::Float32,
            bytes: (0..shape.iter().product())
                .flat_map(|at: usize| number(at as f32).to_le_bytes())
                .collect(),
        };
        let inputs = vec![
            Tensor {
                element: Element::Int64,
                bytes: 4_i64.to_le_bytes().into(),
                ..floats("material", &[1], |at| at)
            },
            floats("lattices", &[20, 64, 64], |at| (at * at).sin()),
            floats("xs", &[side], |at| 9.0 * at),
            floats("ys", &[side], |at| 9.0 * at),
            floats("step", &[1], |_| 1.0),
        ];
        Ok(graph.run(inputs)?.remove(0).bytes)
    }
}

#[test]
fn a_run_that_the_gpu_has_no_room_for_is_an_error_and_the_next_is_right() {
    let [cpu, gpu] = ENGINES.each_ref().map(weaver);
    assert!(matches!(gpu(12_000), Err(Error::Gpu(_))));
    let (wanted, got) = (cpu(40).unwrap(), gpu(40).unwrap());
    assert!(got.len() == 4 * 40 * 40 && got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn a_model_goes_on_on_the_processor_once_the_gpu_fails() {
    assert!(ENGINES[1].has_gpu(&Quiet).unwrap());
    let (auto, folder) = (
        ENGINES[1].with_fallback(),
        store().pull(MODEL, &Quiet).unwrap().folder,
    );
    let [mut cpu, mut moved] =
        [&ENGINES[0], &auto].map(|it| Network::load(it, &folder, &Quiet).unwrap());
    assert!(matches!(auto.places()["language model"], Place::Gpu(_)));
    // No driver loses its device on request, so the error is made here.
    let read = |network: &mut Network| match network.has_cache_on_gpu() {
        true => Err(Error::Run("the device was lost".to_owned())),
        false => Ok(network
            .logits(&[504, 3575, 282], Vec::new, &Quiet)?
            .to_vec()),
    };
    assert!(moved.run(read).unwrap() == cpu.run(read).unwrap());
    assert_eq!(
        auto.places()["language model"].to_string(),
        "the processor, since the GPU failed: the device was lost"
    );
}
