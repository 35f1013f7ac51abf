//! Asks the server for a reply, and again while it is busy or failing.

use std::time::Duration;

use diorama_sdk::chat::{Prompt, Sampling};
use diorama_sdk::model::server::{self, Response, Settings};
use serde_json::{Value as Json, json};

const MAX_TRIES: u32 = 5;

/// The wait before the second try. Each later one is twice as long.
const FIRST_WAIT: Duration = Duration::from_millis(500);

/// A server that asks for a longer wait is not tried again.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// Fields that some servers and models refuse, and that a reply can do without.
const OPTIONAL_FIELDS: &[&str] = &[
    "temperature",
    "seed",
    "stream_options",
    "continue_final_message",
    "add_generation_prompt",
];

/// `begun` is the start of the reply, for the model to go on from.
pub fn send(
    settings: &Settings,
    prompt: &Prompt,
    begun: &str,
    sampling: Sampling,
) -> Result<Response, String> {
    let mut messages: Vec<_> = prompt
        .messages
        .iter()
        .map(|it| json!({"role": it.speaker.role(), "content": it.text}))
        .collect();
    let mut body = json!({
        "model": settings.model,
        "stream": true,
        "stream_options": {"include_usage": true},
        "temperature": sampling.temperature,
        "seed": sampling.seed % (1 << 31),
    });
    if !begun.is_empty() {
        messages.push(json!({"role": "assistant", "content": begun}));
        // vLLM needs to be told. Others go on from a last message by the assistant anyway.
        body["continue_final_message"] = true.into();
        body["add_generation_prompt"] = false.into();
    }
    body["messages"] = messages.into();
    let mut tries = 1;
    loop {
        let response = server::post("chat/completions", &body.to_string())?;
        let status = response.status();
        if (200..300).contains(&status) {
            return Ok(response);
        }
        let said = explanation(&whole_body(&response).unwrap_or_default());
        let refused = OPTIONAL_FIELDS.iter().find(|it| {
            matches!(status, 400 | 422) && said.contains(**it) && body.get(it).is_some()
        });
        if let (Some(field), Some(fields)) = (refused, body.as_object_mut()) {
            fields.remove(*field);
            continue;
        }
        let wait = asked_wait(&response).unwrap_or(FIRST_WAIT * (1 << (tries - 1)));
        let advice = match status {
            408 | 429 | 500.. if tries < MAX_TRIES && wait <= MAX_WAIT => {
                server::wait(
                    wait.as_millis() as u32,
                    &format!("The server is busy (HTTP {status}); trying again"),
                );
                tries += 1;
                continue;
            }
            408 | 429 | 500.. if wait > MAX_WAIT => {
                format!("It asks you to wait {} seconds", wait.as_secs())
            }
            408 | 429 | 500.. => format!("It was tried {MAX_TRIES} times; try again later"),
            401 | 403 => "Check the key".to_owned(),
            _ => "Check the model's name and the address, which usually ends in /v1".to_owned(),
        };
        return Err(format!(
            "the server answered HTTP {status} ({said}). {advice}"
        ));
    }
}

/// `Retry-After` is a number of seconds, or a date by the server's own clock.
fn asked_wait(response: &Response) -> Option<Duration> {
    let after = response.header("retry-after")?;
    let until = || {
        let now = httpdate::parse_http_date(&response.header("date")?).ok()?;
        Some(
            httpdate::parse_http_date(&after)
                .ok()?
                .duration_since(now)
                .unwrap_or_default(),
        )
    };
    after
        .trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .or_else(until)
}

pub fn whole_body(response: &Response) -> Result<String, String> {
    std::iter::from_fn(|| response.line().transpose()).collect()
}

/// The message in an error's body, short enough to show.
pub fn explanation(body: &str) -> String {
    let json: Json = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"]];
    let message = places
        .into_iter()
        .find_map(Json::as_str)
        .unwrap_or(body)
        .trim();
    format!(
        "{:.300}",
        if message.is_empty() {
            "with no reason"
        } else {
            message
        }
    )
}
