//! Models on OpenAI-compatible servers: a real llama.cpp, and a mock for all that can go wrong.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use diorama_session::Log;
use serde_json::json;

use crate::mock::{Mock, SILENCE, begun, event, plain, streamed};
use crate::support::{COUNTER, Desk, Running, eventually, refused};

const NEW: &[&str] = &["new", "w.world", "--prompt", "a counter"];

fn transcript(desk: &Desk) -> String {
    let log = Log::open(&desk.path("w.world")).unwrap();
    log.blob(log.events().unwrap()[0].transcript.as_ref().unwrap())
        .unwrap()
}

fn wrote_counter(desk: &Desk) -> bool {
    desk.run(&["source", "w.world"]).trim() == COUNTER.trim()
}

#[test]
fn a_real_llama_server_is_added_tested_and_writes_a_world() {
    let folder = PathBuf::from(
        std::env::var_os("DIORAMA_TEST_LLAMA").expect("scripts/test sets DIORAMA_TEST_LLAMA"),
    );
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
        .to_string();
    let mut server = Command::new(folder.join("llama.cpp/bin/llama-server"));
    server
        .arg("-m")
        .arg(folder.join("model.gguf"))
        .args(["--host", "127.0.0.1", "--port", &port]);
    server.args("--api-key opensesame -c 8192 -np 1 -t 1".split(' '));
    let _server = Running(
        server
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    eventually("the server listens", || {
        std::net::TcpStream::connect(format!("127.0.0.1:{port}")).is_ok()
    });

    let (desk, url) = (Desk::new(), format!("http://127.0.0.1:{port}"));
    let add = ["model", "add", "llama", "--url", &url, "--key-from", "KEY"];
    let run = |arguments: &[&str]| {
        let output = desk
            .command(arguments)
            .env("KEY", "opensesame")
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    run(&add);
    assert!(refused(desk.command(&add).env("KEY", "wrong")).contains("Check the key"));
    assert!(
        std::fs::read_to_string(desk.path("home/models.toml"))
            .unwrap()
            .contains("continues = true")
    );
    run(&[
        "new",
        "w.world",
        "--model",
        "llama",
        "--prompt",
        "Area of a wall from its width and height",
    ]);
    assert!(
        desk.run(&["show", "w.world", "--json"])
            .contains("number-input")
    );
    assert!(!transcript(&desk).contains("\"written\":0"));
}

#[test]
fn a_chatty_reply_with_reasoning_gives_its_program_and_the_usage_is_logged() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &["--id", "big/model"]);
    let reply = streamed(&format!(
        "<think>\nx = 1\n</think>\nHere you are:\n\n```python\n{COUNTER}```\n\nEnjoy!"
    ));
    mock.answers([reply.replacen(
        "data:",
        &(event(json!({"reasoning_content": "y = 2\n"})) + "data:"),
        1,
    )]);
    desk.run(NEW);
    assert!(
        wrote_counter(&desk)
            && transcript(&desk).contains(r#""prompt":321,"cached":0,"written":45"#)
    );
    let [(head, body)] = &mock.take_asked()[..] else {
        panic!("it was asked more than once")
    };
    assert!(head.starts_with("post /v1/chat/completions ") && body["model"] == "big/model");
    assert!(
        body["messages"][0]["content"]
            .as_str()
            .unwrap()
            .contains("canvas.circle(")
    );
}

#[test]
fn a_failing_program_is_mended_from_its_error_or_from_the_line_that_failed() {
    let broken = COUNTER.replace("\"Count\", count", "\"Count\", tally");
    for continues in [false, true] {
        let desk = Desk::new();
        let mock = Mock::added_to(&desk, continues, &[]);
        let (kept, rest) = COUNTER.split_at(COUNTER.find("metric").unwrap());
        mock.replies(&[&broken, if continues { rest } else { COUNTER }]);
        desk.run(NEW);
        let mut second = mock.take_messages().remove(1);
        assert!(!continues || second.pop().unwrap() == kept);
        assert!(
            second
                .last()
                .unwrap()
                .contains("name 'tally' is not defined")
                && wrote_counter(&desk)
        );
    }
}

#[test]
fn a_busy_server_is_tried_again_and_a_field_that_it_refuses_is_left_out() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    mock.answers([
        plain("429 Slow down\r\nRetry-After: 1", json!({})),
        plain("503 Later\r\nDate: Sat, 02 Jan 2027 10:00:00 GMT\r\nRetry-After: Sat, 02 Jan 2027 10:00:01 GMT", json!({})),
        plain("400 Bad", json!({"error": {"message": "'temperature' is not supported"}})),
        plain("200 OK", json!({"choices": [{"message": {"content": COUNTER}, "finish_reason": "stop"}]})),
    ]);
    let started = std::time::Instant::now();
    desk.run(NEW);
    let asked = mock.take_asked();
    assert!(wrote_counter(&desk) && started.elapsed().as_secs() >= 2);
    assert!(asked[2].1["temperature"].is_number() && asked[3].1["temperature"].is_null());
}

#[test]
fn a_stream_that_is_cut_short_is_taken_up_or_asked_for_again() {
    let (start, rest) = COUNTER.split_at(COUNTER.find("if button").unwrap());
    for continues in [false, true] {
        let desk = Desk::new();
        let mock = Mock::added_to(&desk, continues, &[]);
        mock.answers([
            begun(start),
            streamed(if continues { rest } else { COUNTER }),
        ]);
        desk.run(NEW);
        assert!(wrote_counter(&desk));
    }
}

#[test]
fn each_failure_is_named_and_leaves_no_world() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &["--timeout", "2"]);
    for (answer, cause) in [
        (
            plain(
                "500 Oops\r\nRetry-After: 0",
                json!({"error": "out of memory"}),
            ),
            "(out of memory). It was tried 5 times",
        ),
        (
            plain("429 No\r\nRetry-After: 3600", json!({})),
            "wait 3600 seconds",
        ),
        (
            plain("404 No", json!({"error": {"message": "no such model"}})),
            "no such model",
        ),
        (
            plain("307 Elsewhere\r\nLocation: /other", json!({})),
            "HTTP 307",
        ),
        (plain("200 OK", json!("a web page")), "no chat completion"),
        (begun("title(\"A\")\n"), "cut short"),
        (
            streamed("title(\"A\")\nshow(1)\n").replace("\"stop\"", "\"length\""),
            "limit on length",
        ),
        (
            begun("title") + "data: {\"error\": {\"message\": \"it broke\"}}\n\n",
            "it broke",
        ),
        (SILENCE.to_owned(), "said nothing for 2 seconds"),
        (begun("title(") + SILENCE, "said nothing for 2 seconds"),
        (
            streamed("I cannot help with that."),
            "the reply held no program",
        ),
    ] {
        mock.answers([answer]);
        let complaint = desk.refuse(NEW);
        assert!(
            complaint.contains(cause) && !desk.path("w.world").exists(),
            "{complaint}"
        );
    }
}

#[test]
fn data_reaches_a_server_only_under_its_grant() {
    let program = "title(\"Fees\")\nfees = state([])\ntable(fees)\n";
    for options in [&[][..], &["--share-data"]] {
        let desk = Desk::new();
        let mock = Mock::added_to(&desk, false, options);
        desk.write("fees.csv", "who,fee,paid\nQuillon,7731,2026-04-09\n");
        mock.replies(&[program]);
        desk.run(&["new", "w.world", "--prompt", "fees", "--data", "fees.csv"]);
        // The error of this patch would quote a stored value.
        mock.replies(&[
            "+show([int(row['who']) for row in fees])",
            "+show(len(fees))",
        ]);
        let _ = desk
            .command(&["edit", "w.world", "--prompt", "count them"])
            .output();
        let sent = mock.take_messages().concat().concat();
        let has_data = ["Quillon", "7731", "2026, 4"]
            .iter()
            .any(|it| sent.contains(it));
        assert!(sent.contains("\"paid\": date(") && has_data != options.is_empty());
    }
}

#[test]
fn the_key_stays_out_of_messages_files_and_the_log() {
    let (desk, mock) = (Desk::new(), Mock::start());
    mock.replies(&[COUNTER]);
    let add = [
        "model",
        "add",
        "mock",
        "--url",
        &format!("{}/v1/chat/completions/", mock.url),
        "--key-from",
        "KEY",
    ];
    assert!(desk.refuse(&add).contains("KEY, which is not set"));
    assert!(
        desk.command(&add)
            .env("KEY", "sk-moth\n")
            .status()
            .unwrap()
            .success()
    );
    assert!(
        mock.take_asked()[0]
            .0
            .lines()
            .any(|line| line == "authorization: bearer sk-moth")
    );
    let settings = desk.path("home/models.toml");
    assert!(
        !std::fs::read_to_string(&settings)
            .unwrap()
            .contains("sk-moth")
    );
    assert_eq!(settings.metadata().unwrap().permissions().mode() & 0o077, 0);

    for (status, cause) in [("401 No", "Check the key"), ("200 OK", "is wrong")] {
        mock.answers([plain(
            status,
            json!({"error": {"message": "sk-moth is wrong"}}),
        )]);
        let complaint = refused(
            desk.command(&["model", "test", "mock"])
                .env("KEY", "sk-moth"),
        );
        assert!(
            complaint.contains(cause) && !complaint.contains("sk-moth"),
            "{complaint}"
        );
    }
}

#[test]
fn a_selected_control_is_named_to_a_server_only_if_its_name_is_in_the_program() {
    let desk = Desk::with("who = text(\"Who\")\ncheckbox(who + \"!\")\n");
    desk.run(&["act", "w.world", "--set", "Who=Quillon"]);
    let mock = Mock::added_to(&desk, false, &[]);
    for (control, start) in [
        ("Who", "For the text \"Who\":"),
        ("Quillon!", "For the checkbox:"),
    ] {
        mock.replies(&["+show(who)"]);
        desk.run(&[
            "edit",
            "w.world",
            "--control",
            control,
            "--prompt",
            "show it",
        ]);
        let sent = mock.take_messages().concat().concat();
        assert!(sent.contains(start) && !sent.contains("Quillon"));
    }
}
