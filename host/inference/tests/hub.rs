//! Downloads from a hub on loopback that breaks off, lies or refuses.
#![cfg(test)]

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use diorama_inference::{Error, Hub, Monitor, Progress, Quiet, Store};
use sha2::{Digest, Sha256};

const CONFIG: &str = r#"{"model_type": "llama", "hidden_size": 32, "intermediate_size": 32,
    "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": 8, "rms_norm_eps": 1e-5,
    "max_position_embeddings": 16}"#;

/// How the hub behaves, and what it was asked for.
#[derive(Default)]
struct Behaviour {
    /// The connection drops when the weights have been sent up to here.
    stops_at: Option<usize>,
    corrupts: bool,
    ignores_ranges: bool,
    config: Option<&'static str>,
    /// The offset from which each request for the weights started.
    offsets: Vec<usize>,
}

fn weights() -> Vec<u8> {
    (0..3_000_000_u32).map(|at| (at % 251) as u8).collect()
}

fn serve(behaviour: Behaviour) -> (Hub, Arc<Mutex<Behaviour>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hub = Hub::new(&format!("http://{}", listener.local_addr().unwrap()), None);
    let behaviour = Arc::new(Mutex::new(behaviour));
    let shared = Arc::clone(&behaviour);
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let (stream, mut behaviour) = (stream.unwrap(), shared.lock().unwrap());
            // A client that has cancelled closes its end.
            let _ = (&stream).write_all(&respond(&stream, &mut behaviour));
        }
    });
    (hub, behaviour)
}

fn respond(stream: &TcpStream, behaviour: &mut Behaviour) -> Vec<u8> {
    let lines = BufReader::new(stream)
        .lines()
        .map(|line| line.unwrap().to_lowercase());
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let [method, path, _] = lines[0].split(' ').collect::<Vec<_>>()[..] else {
        panic!("not HTTP: {lines:?}");
    };
    let head = |status: &str, headers: String| {
        format!("HTTP/1.1 {status}\r\nconnection: close\r\n{headers}\r\n").into_bytes()
    };
    let mut body = match path {
        "/api/models/owner/model/revision/main" => br#"{"sha": "abc", "siblings": [
            {"rfilename": "model.safetensors"}, {"rfilename": "README.md"},
            {"rfilename": "config.json"}, {"rfilename": "tokenizer_config.json"}]}"#
            .to_vec(),
        "/owner/model/resolve/abc/config.json" => behaviour.config.unwrap_or(CONFIG).into(),
        "/owner/model/resolve/abc/tokenizer_config.json" => br#"{"chat_template": ""}"#.to_vec(),
        "/owner/model/resolve/abc/model.safetensors" => {
            let (hash, size) = (hex::encode(Sha256::digest(weights())), weights().len());
            let headers = format!("x-linked-etag: \"{hash}\"\r\nx-linked-size: {size}\r\n");
            return head(
                "302 Found",
                headers + "location: /storage\r\ncontent-length: 0\r\n",
            );
        }
        "/storage" => weights(),
        _ => return head("404 Not Found", "content-length: 0\r\n".to_owned()),
    };
    let blob_id = sha1::Sha1::digest([format!("blob {}\0", body.len()).as_bytes(), &body].concat());
    let range = lines.iter().find_map(|line| {
        line.strip_prefix("range: bytes=")?
            .strip_suffix('-')?
            .parse()
            .ok()
    });
    let start = range.filter(|_| !behaviour.ignores_ranges).unwrap_or(0);
    let headers = format!(
        "etag: \"{}\"\r\ncontent-length: {}\r\n",
        hex::encode(blob_id),
        body.len() - start
    );
    if path == "/storage" {
        behaviour.offsets.push(start);
        body[2_500_000] ^= u8::from(behaviour.corrupts);
        body.truncate(behaviour.stops_at.unwrap_or(usize::MAX));
    }
    let status = if start > 0 {
        "206 Partial Content"
    } else {
        "200 OK"
    };
    [
        &head(status, headers)[..],
        if method == "head" {
            &[]
        } else {
            &body[start..]
        },
    ]
    .concat()
}

fn fetch(hub: &Hub, parent: &Path) -> Result<PathBuf, Error> {
    Ok(hub
        .fetch("owner/model", None, parent, &Quiet)?
        .0
        .join("model.safetensors"))
}

fn stopping_at(offset: usize) -> Behaviour {
    Behaviour {
        stops_at: Some(offset),
        ..Behaviour::default()
    }
}

#[test]
fn an_interrupted_download_says_so_and_resumes_where_it_stopped() {
    let (folder, (hub, behaviour)) = (tempfile::tempdir().unwrap(), serve(stopping_at(1_200_000)));
    let message = fetch(&hub, folder.path()).unwrap_err().to_string();
    assert!(
        message.contains("model.safetensors stopped") && message.contains("resumes"),
        "{message}"
    );

    *behaviour.lock().unwrap() = Behaviour::default();
    assert!(std::fs::read(fetch(&hub, folder.path()).unwrap()).unwrap() == weights());
    assert_eq!(behaviour.lock().unwrap().offsets, [1_200_000]);
}

#[test]
fn a_server_that_ignores_ranges_still_gives_the_right_file() {
    let (folder, (hub, behaviour)) = (tempfile::tempdir().unwrap(), serve(stopping_at(1000)));
    fetch(&hub, folder.path()).unwrap_err();
    *behaviour.lock().unwrap() = Behaviour {
        ignores_ranges: true,
        ..Behaviour::default()
    };
    assert!(std::fs::read(fetch(&hub, folder.path()).unwrap()).unwrap() == weights());
}

#[test]
fn a_file_with_the_wrong_hash_is_refused_and_fetched_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, behaviour) = serve(Behaviour {
        corrupts: true,
        ..Behaviour::default()
    });
    assert!(
        matches!(fetch(&hub, folder.path()), Err(Error::Corrupt(file)) if file == "model.safetensors")
    );
    *behaviour.lock().unwrap() = Behaviour::default();
    assert!(std::fs::read(fetch(&hub, folder.path()).unwrap()).unwrap() == weights());
}

#[test]
fn a_download_can_be_cancelled_half_way() {
    #[derive(Default)]
    struct Impatient(Mutex<bool>);
    impl Monitor for Impatient {
        fn report(&self, progress: Progress) {
            *self.0.lock().unwrap() = progress.done > 10_000;
        }
        fn is_cancelled(&self) -> bool {
            *self.0.lock().unwrap()
        }
    }
    let (folder, (hub, behaviour)) = (tempfile::tempdir().unwrap(), serve(Behaviour::default()));
    let cancelled = hub.fetch("owner/model", None, folder.path(), &Impatient::default());
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    fetch(&hub, folder.path()).unwrap();
    assert!(behaviour.lock().unwrap().offsets[1] > 10_000);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_as_the_cause() {
    let (folder, (hub, _)) = (tempfile::tempdir().unwrap(), serve(Behaviour::default()));
    let file = fetch(&hub, folder.path()).unwrap();
    std::fs::remove_file(&file).unwrap();
    std::os::unix::fs::symlink("/dev/full", file.with_extension("safetensors.part")).unwrap();
    assert!(matches!(
        fetch(&hub, folder.path()),
        Err(Error::DiskFull(_))
    ));
}

#[test]
fn a_model_of_another_family_is_refused_before_its_weights_are_fetched() {
    let folder = tempfile::tempdir().unwrap();
    let (hub, behaviour) = serve(Behaviour {
        config: Some(r#"{"model_type": "gpt2"}"#),
        ..Behaviour::default()
    });
    assert!(
        fetch(&hub, folder.path())
            .unwrap_err()
            .to_string()
            .contains("gpt2")
    );
    assert!(behaviour.lock().unwrap().offsets.is_empty());
}

#[test]
fn unknown_malformed_and_damaged_models_are_refused_and_not_listed() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().to_owned(), serve(Behaviour::default()).0);
    let refusal = |name| store.pull(name, &Quiet).err().unwrap().to_string();
    assert!(refusal("owner/other").contains("owner/other@main (HTTP 404)"));
    assert!(refusal("../outside").contains("neither a folder nor a model name"));
    assert!(refusal("owner/model").contains("no safetensors file"));
    assert!(store.list().is_empty());
    store.remove("owner/model", &Quiet).unwrap();
    assert!(matches!(
        store.remove("owner/model", &Quiet),
        Err(Error::NotInstalled(_))
    ));
}
