//! A plugin of several kinds that does whatever a test tells it to.

mod extension;
mod model;
mod painter;
mod surface;

use std::cell::Cell;
use std::hint::black_box;
use std::io::{Read, Seek};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use diorama_sdk::nn::graph::{self, ExecutionTarget, GraphEncoding};
use diorama_sdk::nn::tensor::{Tensor, TensorType};
use exports::test::plugins::{shelf, values};
use wasip2::http::outgoing_handler;
use wasip2::http::types::{Fields, OutgoingRequest, Scheme};

wit_bindgen::generate!({ path: "../wit", world: "unruly" });

struct Unruly;

fn text(error: impl ToString) -> String {
    error.to_string()
}

fn descend(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX {
        0
    } else {
        black_box(descend(depth + 1)) + 1
    }
}

impl Guest for Unruly {
    fn misbehave(how: String) -> String {
        match how.as_str() {
            "spin" => while black_box(true) {},
            "sleep" => std::thread::sleep(Duration::from_secs(3600)),
            "grow" => (0..4000)
                .for_each(|_| std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 20)))),
            "recurse" => return descend(0).to_string(),
            "flood" => (0..100_000).for_each(|_| std::mem::forget(Fields::new())),
            "shout" => (0..100_000).for_each(|line| println!("line {line}")),
            "hand over" => return "x".repeat(2 << 20),
            "crash" => panic!("as told"),
            "environment" => return format!("{:?}", std::env::vars().collect::<Vec<_>>()),
            "socket" => return format!("{:?}", std::net::TcpListener::bind("127.0.0.1:0").is_ok()),
            _ => {}
        }
        "done".to_owned()
    }

    fn save(path: String, contents: String) -> Result<(), String> {
        std::fs::write(path, contents).map_err(text)
    }

    fn names(folder: String) -> Result<Vec<String>, String> {
        let entries = std::fs::read_dir(folder).map_err(text)?;
        entries
            .map(|it| Ok(it.map_err(text)?.file_name().display().to_string()))
            .collect()
    }

    fn hold(path: String) {
        let mut file = std::fs::File::open(path).unwrap();
        println!("holding");
        while file.rewind().and_then(|()| file.read(&mut [0])).is_ok() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn get(url: String) -> Result<String, String> {
        let (authority, path) = url.trim_start_matches("http://").split_once('/').unwrap();
        let request = OutgoingRequest::new(Fields::new());
        request.set_scheme(Some(&Scheme::Http)).unwrap();
        request.set_authority(Some(authority)).unwrap();
        request
            .set_path_with_query(Some(&format!("/{path}")))
            .unwrap();
        let pending = outgoing_handler::handle(request, None).map_err(text)?;
        pending.subscribe().block();
        let response = pending.get().unwrap().unwrap().map_err(text)?;
        let mut seen = String::new();
        for (_, value) in response.headers().entries() {
            seen += &format!("{}\n", String::from_utf8_lossy(&value));
        }
        let body = response.consume().unwrap();
        body.stream()
            .unwrap()
            .read_to_string(&mut seen)
            .map_err(text)?;
        Ok(seen)
    }

    fn infer(onnx: Vec<u8>, x: Vec<i64>) -> Result<Vec<i64>, String> {
        let graph = graph::load(&[onnx], GraphEncoding::Onnx, ExecutionTarget::Cpu)
            .map_err(|it| it.data())?;
        let bytes: Vec<_> = x.iter().flat_map(|it| it.to_le_bytes()).collect();
        let input = Tensor::new(&[x.len() as u32], TensorType::I64, &bytes);
        let outputs = graph
            .init_execution_context()
            .and_then(|it| it.compute(vec![("x".to_owned(), input)]));
        let (_, output) = &outputs.map_err(|it| it.data())?[0];
        assert_eq!(output.ty(), TensorType::I64);
        Ok(output
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|it| i64::from_le_bytes(*it))
            .collect())
    }
}

static LIVE: AtomicU32 = AtomicU32::new(0);

pub struct Tally(Cell<i32>);

impl shelf::GuestTally for Tally {
    fn new(start: i32) -> Self {
        LIVE.fetch_add(1, Relaxed);
        Self(Cell::new(start))
    }

    fn add(&self, more: i32) -> i32 {
        self.0.update(|it| it + more);
        self.0.get()
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, Relaxed);
    }
}

impl shelf::Guest for Unruly {
    type Tally = Tally;

    fn live_tallies() -> u32 {
        LIVE.load(Relaxed)
    }

    fn read(path: String) -> Result<String, String> {
        std::fs::read_to_string(path).map_err(text)
    }
}

impl values::Guest for Unruly {
    fn echo(value: values::Everything) -> values::Everything {
        value
    }
}

export!(Unruly);
diorama_sdk::surface::export_surface!(Unruly);
diorama_sdk::extension::export_extension!(Unruly);
diorama_sdk::model::export_model!(Unruly);
diorama_sdk::painter::export_painter!(Unruly);
