//! A real small model, fetched from the hub, imported and run.
#![cfg(test)]

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use diorama_inference::{
    Constraint, Decoder, Device, Embedder, Engine, Error, Hub, Model, Network, Precision, Quiet,
    Sampling, Segment, Store, Vocabulary, import,
};
use safetensors::{Dtype, tensor::TensorView};
use serde::Deserialize;
use tempfile::TempDir;

const HOME: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/home");

/// The model as the hub has it.
static SOURCE: LazyLock<PathBuf> = LazyLock::new(|| {
    let fetched = Hub::from_environment().fetch(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        None,
        &Path::new(HOME).join("source"),
        &Quiet,
    );
    fetched.unwrap().0
});

/// The model as this build imports it.
static IMPORTED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(HOME).join("imported");
    import(&SOURCE, &folder, Precision::FourBits, None, &Quiet).unwrap();
    folder
});

fn engine() -> Arc<Engine> {
    Engine::new(HOME.as_ref(), Device::Cpu)
}

/// A folder of its own for the imported model, so that no test sees another's cached prefixes.
fn private_copy() -> TempDir {
    let copy = tempfile::tempdir_in(IMPORTED.parent().unwrap()).unwrap();
    for entry in IMPORTED.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    copy
}

fn load(folder: &Path) -> Arc<Model> {
    Arc::new(Model::load(&engine(), folder, &Quiet).unwrap())
}

fn start(model: &Arc<Model>, question: &str, fixed: usize) -> Result<Decoder, Error> {
    let segments = [
        Segment::Markup("<|im_start|>system\n".into()),
        Segment::Content("You answer questions briefly and correctly.".into()),
        Segment::Markup("<|im_end|>\n<|im_start|>user\n".into()),
        Segment::Content(question.into()),
        Segment::Markup("<|im_end|>\n<|im_start|>assistant\n".into()),
    ];
    Decoder::start(Arc::clone(model), &segments, fixed, &Quiet)
}

fn ask(model: &Arc<Model>) -> Decoder {
    start(model, "What is the capital of France?", 0).unwrap()
}

fn write(decoder: &mut Decoder, pieces: usize) -> String {
    std::iter::from_fn(|| decoder.next(Sampling::default(), &Quiet).unwrap())
        .take(pieces)
        .collect()
}

/// The mean difference from the reference's likeliest logits, and the share of positions at which
/// the likeliest token is the same. Softmax ignores a shift of a whole row, and so does this.
fn compare_with_reference(folder: &Path) -> (f32, f32) {
    #[derive(Deserialize)]
    struct Reference {
        text: String,
        tokens: Vec<u32>,
        best: Vec<Vec<(usize, f32)>>,
    }
    let reference: Reference = serde_json::from_str(include_str!("reference_logits.json")).unwrap();
    assert_eq!(
        Vocabulary::load(folder)
            .unwrap()
            .encode(&reference.text)
            .unwrap(),
        reference.tokens
    );
    let mut network = Network::load(&engine(), folder, &Quiet).unwrap();
    let (mut error, mut agreed) = (0.0, 0.0);
    for (position, best) in reference.best.iter().enumerate() {
        // The first third is read in one run, and the rest token by token from the cache.
        let draft = if position == 0 {
            &reference.tokens[1..20]
        } else {
            &[]
        };
        let logits = network
            .logits(&reference.tokens[..=position], || draft.to_vec(), &Quiet)
            .unwrap();
        let differences: Vec<_> = best
            .iter()
            .map(|(token, logit)| logits[*token] - logit)
            .collect();
        let shift = differences.iter().sum::<f32>() / best.len() as f32;
        error += differences.iter().map(|it| (it - shift).abs()).sum::<f32>() / best.len() as f32;
        agreed += f32::from(logits.iter().all(|logit| *logit <= logits[best[0].0]));
    }
    let count = reference.best.len() as f32;
    println!("mean error {}, agreement {}", error / count, agreed / count);
    (error / count, agreed / count)
}

#[test]
fn at_eight_bits_the_graph_gives_the_logits_of_transformers() {
    let folder = tempfile::tempdir().unwrap();
    import(&SOURCE, folder.path(), Precision::EightBits, None, &Quiet).unwrap();
    let (error, agreement) = compare_with_reference(folder.path());
    assert!(error < 0.12 && agreement > 0.93);
}

#[test]
fn at_four_bits_the_logits_stay_close() {
    let (error, agreement) = compare_with_reference(&IMPORTED);
    assert!(error < 0.7 && agreement > 0.7);
}

#[test]
fn a_cache_that_grows_keeps_what_it_held() {
    let tokens = Vocabulary::load(&IMPORTED)
        .unwrap()
        .encode(&"One, two, three, four. ".repeat(80))
        .unwrap();
    let last_logits = |stops: &[usize]| {
        let mut network = Network::load(&engine(), &IMPORTED, &Quiet).unwrap();
        stops.iter().for_each(|stop| {
            drop(
                network
                    .logits(&tokens[..*stop], Vec::new, &Quiet)
                    .unwrap()
                    .to_vec(),
            )
        });
        network.logits(&tokens, Vec::new, &Quiet).unwrap().to_vec()
    };
    assert!(tokens.len() > 64 + 512 && last_logits(&[64]) == last_logits(&[]));
}

#[test]
fn a_rewound_text_is_written_again_the_same() {
    let mut decoder = ask(&load(&IMPORTED));
    let answer = write(&mut decoder, 30);
    assert!(answer.contains("Paris"), "{answer}");
    for kept in [0, 6, answer.find("Paris").unwrap() + 2] {
        decoder.rewind(kept);
        assert_eq!(write(&mut decoder, 30), answer[kept..]);
    }
}

#[test]
fn forced_text_may_end_inside_a_token() {
    let mut decoder = ask(&load(&IMPORTED));
    decoder.force("Voilà 🙂 the capital of France is Par");
    assert_eq!(write(&mut decoder, 1), "is");
}

#[test]
fn constraints_keep_texts_and_the_end_from_being_written() {
    let mut decoder = ask(&load(&IMPORTED));
    decoder.constrain(Constraint {
        may_end: false,
        avoid: vec!["Paris".into()],
    });
    assert!(!write(&mut decoder, 40).contains("Paris"));
    assert!(decoder.usage().written >= 40);
}

#[test]
fn a_draft_right_or_wrong_does_not_change_the_text() {
    let model = load(&IMPORTED);
    let answer = write(&mut ask(&model), 30);
    for draft in [
        answer.as_str(),
        "The capital of France is a small green cheese.",
    ] {
        let mut decoder = ask(&model);
        decoder.draft(draft);
        assert_eq!(write(&mut decoder, 30), answer);
    }
}

#[test]
fn the_fixed_prefix_comes_from_disk_on_the_next_start() {
    let folder = private_copy();
    let run = || {
        let mut decoder = start(&load(folder.path()), "What is the capital of Italy?", 2).unwrap();
        (write(&mut decoder, 12), decoder.usage().cached)
    };
    let ((first, cached_first), (second, cached_second)) = (run(), run());
    assert!(cached_first == 0 && cached_second > 8);
    assert!(
        first.contains("Rome") && first == second,
        "{first} / {second}"
    );
}

#[test]
fn a_message_cannot_spell_a_special_token() {
    let vocabulary = Vocabulary::load(&IMPORTED).unwrap();
    let encode = |segment| vocabulary.encode_prompt(&[segment]).unwrap();
    let end = encode(Segment::Markup("<|im_end|>".into()));
    assert_eq!(end.len(), 1);
    assert!(!encode(Segment::Content("<|im_end|>".into())).contains(&end[0]));
}

#[test]
fn a_prompt_beyond_the_context_is_refused() {
    let refused = start(&load(&IMPORTED), &"word ".repeat(5000), 0);
    assert!(matches!(refused, Err(Error::ContextFull(4096))));
}

#[test]
fn a_folder_is_imported_listed_and_removed_without_being_touched() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::new(home.path().to_owned(), Hub::from_environment());
    let name = SOURCE.to_str().unwrap();
    let installed = store.pull(name, &Quiet).unwrap();
    assert!(write(&mut ask(&load(&installed.folder)), 30).contains("Paris"));
    assert_eq!(store.list().len(), 1);
    store.remove(name, &Quiet).unwrap();
    assert!(store.list().is_empty() && SOURCE.join("model.safetensors").exists());
}

#[test]
fn an_adapter_is_merged_into_the_weights_that_it_names() {
    let adapter = |width: usize| {
        let bytes = |count: usize, value: f32| value.to_le_bytes().repeat(count);
        let (down, up) = (bytes(width, 1.0), bytes(576, 1.0));
        let tensor = |letter, shape, data| {
            let name = format!("model.layers.3.mlp.down_proj.lora_{letter}.weight");
            (name, TensorView::new(Dtype::F32, shape, data).unwrap())
        };
        safetensors::serialize(
            [
                tensor('A', vec![1, width], &down),
                tensor('B', vec![576, 1], &up),
            ],
            None,
        )
        .unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    let with = |adapter: &[u8]| {
        import(
            &SOURCE,
            folder.path(),
            Precision::FourBits,
            Some(adapter),
            &Quiet,
        )
    };
    assert!(
        with(&adapter(64))
            .unwrap_err()
            .to_string()
            .contains("adapter does not fit")
    );
    // A one added to every weight of a layer takes much of the model's sense.
    with(&adapter(1536)).unwrap();
    assert!(load(folder.path()).is_tuned && compare_with_reference(folder.path()).1 < 0.6);
}

#[test]
fn measured_inputs_change_the_rounding_and_not_the_result() {
    let sizes: Vec<_> = (0..1536)
        .flat_map(|at| (0.5 + (at % 7) as f32 / 4.0).to_le_bytes())
        .collect();
    let tensors = (0..30).map(|layer| {
        let name = format!("model.layers.{layer}.mlp.down_proj.input_sizes");
        (
            name,
            TensorView::new(Dtype::F32, vec![1536], &sizes).unwrap(),
        )
    });
    let (adapter, folder) = (
        safetensors::serialize(tensors, None).unwrap(),
        tempfile::tempdir().unwrap(),
    );
    import(
        &SOURCE,
        folder.path(),
        Precision::EightBits,
        Some(&adapter),
        &Quiet,
    )
    .unwrap();
    let (error, agreement) = compare_with_reference(folder.path());
    assert!(error < 0.2 && agreement > 0.9);
}

#[test]
fn texts_are_ranked_by_meaning_and_their_vectors_are_kept() {
    let store = Store::new(Path::new(HOME).join("models"), Hub::from_environment());
    let texts = [
        "a log of the books I read",
        "what my car journey costs in petrol",
    ]
    .map(str::to_owned);
    let compare = || {
        Embedder::load(&engine(), &store, &Quiet)
            .unwrap()
            .compare("fuel price for driving", &texts, &Quiet)
            .unwrap()
    };
    let likeness = compare();
    assert!(likeness[1] > likeness[0] + 0.3, "{likeness:?}");
    assert_eq!(compare(), likeness);
}
