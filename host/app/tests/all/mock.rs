//! An HTTP server on loopback that answers as a test tells it to, most often with chat completions.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value as Json, json};

use crate::support::Desk;

pub const STREAM: &str =
    "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";

/// After this, a connection stays open and says nothing more.
pub const SILENCE: &str = "<silence>";

#[derive(Default)]
struct Script {
    answers: VecDeque<String>,
    /// The head and the body of each request.
    asked: Vec<(String, Json)>,
    silent: Vec<TcpStream>,
}

pub struct Mock {
    pub url: String,
    script: Arc<Mutex<Script>>,
}

pub fn event(delta: Json) -> String {
    format!(
        "data: {}\n\n",
        json!({"choices": [{"delta": delta, "finish_reason": null}]})
    )
}

/// The start of a stream, with `text` in small pieces.
pub fn begun(text: &str) -> String {
    let characters: Vec<_> = text.chars().collect();
    let events = characters
        .chunks(23)
        .map(|piece| event(json!({"content": piece.iter().collect::<String>()})));
    format!("{STREAM}: a comment\n\n{}", events.collect::<String>())
}

pub fn streamed(text: &str) -> String {
    let last = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 321, "completion_tokens": 45}});
    format!(
        "{}data: {last}\n\ndata: {usage}\n\ndata: [DONE]\n\n",
        begun(text)
    )
}

/// An answer that is no stream. `status` may be followed by further headers.
pub fn plain(status: &str, body: Json) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n{body:#}"
    )
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            script: Arc::default(),
        };
        let script = Arc::clone(&mock.script);
        std::thread::spawn(move || {
            listener
                .incoming()
                .for_each(|stream| serve(stream.unwrap(), &script))
        });
        mock
    }

    /// Adds it to a desk as the chosen model, `mock`. Its test shows that it `continues`, or not.
    pub fn added_to(desk: &Desk, continues: bool, options: &[&str]) -> Self {
        let mock = Self::start();
        mock.answers([
            streamed("1, 2, 3"),
            streamed(if continues { " 8, 9" } else { "1, 2, 3" }),
        ]);
        desk.run(&[&["model", "add", "mock", "--url", &mock.url], options].concat());
        desk.run(&["model", "use", "mock"]);
        mock.take_asked();
        mock
    }

    /// The next answers, in order. The last is repeated.
    pub fn answers(&self, answers: impl IntoIterator<Item = String>) {
        self.script.lock().answers = answers.into_iter().collect();
    }

    pub fn replies(&self, texts: &[&str]) {
        self.answers(texts.iter().map(|text| streamed(text)));
    }

    pub fn take_asked(&self) -> Vec<(String, Json)> {
        std::mem::take(&mut self.script.lock().asked)
    }

    /// The texts of the messages in each request since the last call.
    pub fn take_messages(&self) -> Vec<Vec<String>> {
        let texts = |(_, body): (String, Json)| {
            body["messages"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["content"].as_str().unwrap().to_owned())
                .collect()
        };
        self.take_asked().into_iter().map(texts).collect()
    }
}

fn serve(mut stream: TcpStream, script: &Mutex<Script>) {
    let mut reader = BufReader::new(&stream);
    let lines = (&mut reader)
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "))
        .filter(|length| *length != "0");
    let body = length.map_or(Json::Null, |length| {
        serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap()
    });
    let mut script = script.lock();
    script.asked.push((head, body));
    let answer = script.answers[0].clone();
    if script.answers.len() > 1 {
        script.answers.pop_front();
    }
    let _ = stream.write_all(answer.trim_end_matches(SILENCE).as_bytes());
    if answer.ends_with(SILENCE) {
        script.silent.push(stream);
    }
}
