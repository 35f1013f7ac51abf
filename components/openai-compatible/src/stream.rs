//! Reads a reply's text out of server-sent events.

use diorama_sdk::chat::TokenCounts;
use diorama_sdk::model::server::Response;
use serde_json::Value as Json;

use crate::request::{explanation, whole_body};

pub enum Broken {
    /// The connection ended before the reply did.
    CutShort(String),
    Failed(String),
}

pub struct Stream {
    response: Response,
    /// The start that the reply was given, for as long as the server may be repeating it.
    begun: String,
    held: String,
    has_finished: bool,
    has_events: bool,
}

impl Stream {
    pub fn new(response: Response, begun: &str) -> Self {
        Self {
            response,
            begun: begun.to_owned(),
            held: String::new(),
            has_finished: false,
            has_events: false,
        }
    }

    /// The next new text. Reasoning that the server sets apart is passed over.
    pub fn next(&mut self, usage: &mut TokenCounts) -> Result<Option<String>, Broken> {
        while let Some(event) = self.event()? {
            let count = |path| event.pointer(path).and_then(Json::as_u64).unwrap_or(0) as u32;
            if event["usage"].is_object() {
                usage.prompt = count("/usage/prompt_tokens");
                usage.cached = count("/usage/prompt_tokens_details/cached_tokens");
                usage.written = count("/usage/completion_tokens");
            }
            let choice = &event["choices"][0];
            match choice["finish_reason"].as_str() {
                Some("length") => return Err(Broken::Failed("the server cut the reply off at its limit on length; give the model a longer context".to_owned())),
                Some("content_filter") => return Err(Broken::Failed("the server's content filter stopped the reply".to_owned())),
                reason => self.has_finished |= reason.is_some(),
            }
            self.held.extend(
                choice["delta"]["content"]
                    .as_str()
                    .or(choice["message"]["content"].as_str()),
            );
            if self.held.len() < self.begun.len() && self.begun.starts_with(&self.held) {
                continue;
            }
            let (held, begun) = (
                std::mem::take(&mut self.held),
                std::mem::take(&mut self.begun),
            );
            match held.strip_prefix(&begun).unwrap_or(&held) {
                "" => {}
                new => return Ok(Some(new.to_owned())),
            }
        }
        Ok(None)
    }

    fn event(&mut self) -> Result<Option<Json>, Broken> {
        // A server may ignore the wish for a stream, and send all in one piece.
        let is_whole = !self.has_events
            && self
                .response
                .header("content-type")
                .is_some_and(|it| !it.contains("event-stream"));
        let data = loop {
            if is_whole {
                self.has_finished = true;
                break whole_body(&self.response).map_err(Broken::CutShort)?;
            }
            match self.response.line() {
                Ok(Some(line)) => match line.strip_prefix("data:").map(str::trim) {
                    Some("[DONE]") => self.has_finished = true,
                    Some(data) if !data.is_empty() => break data.to_owned(),
                    _ => {}
                },
                _ if self.has_finished => return Ok(None),
                Ok(None) => return Err(cut_short()),
                Err(why) => return Err(Broken::CutShort(why)),
            }
        };
        self.has_events = true;
        match serde_json::from_str::<Json>(&data) {
            Ok(event) if !event["error"].is_null() => Err(Broken::Failed(format!(
                "the server failed: {}",
                explanation(&data)
            ))),
            Ok(event) if !is_whole || event["choices"].is_array() => Ok(Some(event)),
            Err(error) if error.is_eof() && !is_whole => Err(cut_short()),
            _ => Err(Broken::Failed(format!(
                "the server's answer is no chat completion: {data:.80}. Check the address, which usually ends in /v1"
            ))),
        }
    }
}

fn cut_short() -> Broken {
    Broken::CutShort("the server's reply was cut short; try again".to_owned())
}
