//! Grants of hosts and secrets, with servers on loopback.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::json;

use super::{call, has, lacks};
use crate::mock::{Mock, SILENCE, plain};
use crate::support::{Desk, Running, eventually, refused, succeeded};

const SECRET: &str = "s3cret-t0ken";

fn server(body: &str) -> Mock {
    let mock = Mock::start();
    mock.answers([plain("200 OK", json!(body))]);
    mock
}

fn get(url: &str) -> String {
    call("get", &[&format!("{url}/page")])
}

#[test]
fn a_host_on_loopback_needs_a_grant_of_its_own_and_one_of_its_range() {
    let (desk, mock, other) = (
        Desk::with_plugin("unruly"),
        server("hello"),
        server("other"),
    );
    has(
        desk.fails(&get(&mock.url)),
        &format!("diorama plugin grant unruly --net {} --loopback", mock.url),
    );
    desk.does(&format!("plugin grant unruly --net {} --private", mock.url));
    let refusal = desk.fails(&get(&mock.url));
    assert!(mock.take_asked().is_empty());
    desk.obey(&refusal);
    has(desk.does(&get(&mock.url)), "hello");
    // Another port, and another name for the same address, are other hosts.
    desk.fails(&get(&other.url));
    desk.fails(&get(&mock.url.replace("127.0.0.1", "localhost")));
    assert_eq!((mock.take_asked().len(), other.take_asked().len()), (1, 0));
    has(
        desk.does("plugin audit"),
        &format!("used     GET {}/page", mock.url),
    );
}

#[test]
fn a_name_is_judged_by_the_address_that_it_resolves_to() {
    let (desk, mock) = (Desk::with_plugin("unruly"), server("hello"));
    let url = mock.url.replace("127.0.0.1", "localhost");
    has(
        desk.fails(&format!("{} --net {url}", get(&url))),
        "--loopback",
    );
    assert!(mock.take_asked().is_empty());
    has(
        desk.does(&format!("{} --net {url} --loopback", get(&url))),
        "hello",
    );
}

#[test]
fn each_hop_of_a_redirect_is_checked_and_gets_only_its_own_secrets() {
    let (desk, first, second) = (
        Desk::with_plugin("unruly"),
        Mock::start(),
        server("arrived"),
    );
    first.answers([plain(
        &format!("302 Found\r\nLocation: {}/next?key={SECRET}", second.url),
        json!(""),
    )]);
    desk.does(&format!(
        "plugin grant unruly --net {} --loopback --secret TOKEN",
        first.url
    ));
    let refusal = refused(desk.line(&get(&first.url)).env("TOKEN", SECRET));
    has(&refusal, &format!("GET {}/next", second.url));
    assert!(second.take_asked().is_empty());
    desk.obey(&refusal);
    has(
        succeeded(
            desk.line(&get(&first.url))
                .env("TOKEN", SECRET)
                .output()
                .unwrap(),
        ),
        "arrived",
    );
    has(
        &first.take_asked()[1].0,
        &format!("authorization: bearer {SECRET}"),
    );
    lacks(&second.take_asked()[0].0, SECRET);
}

#[test]
fn proxy_variables_change_nothing() {
    let (desk, mock, proxy) = (
        Desk::with_plugin("unruly"),
        server("direct"),
        server("proxied"),
    );
    let with_proxy = |line: &str| {
        let mut command = desk.line(line);
        command.envs(
            ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].map(|name| (name, &proxy.url)),
        );
        command.env_remove("no_proxy").env_remove("NO_PROXY");
        command
    };
    desk.does(&format!(
        "plugin grant unruly --net {} --loopback",
        proxy.url
    ));
    refused(&mut with_proxy(&get(&mock.url)));
    has(
        succeeded(
            with_proxy(&format!("{} --net {}", get(&mock.url), mock.url))
                .output()
                .unwrap(),
        ),
        "direct",
    );
    assert!(proxy.take_asked().is_empty());
}

#[test]
fn a_server_that_says_nothing_costs_only_the_time_limit() {
    let (desk, mock) = (Desk::with_plugin("unruly"), Mock::start());
    mock.answers([SILENCE.to_owned()]);
    let line = format!(
        "{} --net {} --loopback --patch limits.call-seconds=0.5",
        get(&mock.url),
        mock.url
    );
    has(desk.fails(&line), "limit of 0.5 seconds");
}

#[test]
fn a_secret_reaches_its_server_and_nothing_else_even_if_the_server_repeats_it() {
    let (desk, mock) = (Desk::with_plugin("unruly"), Mock::start());
    mock.answers([plain(
        &format!("200 OK\r\nX-Seen: {SECRET}"),
        json!(format!("you sent {SECRET}")),
    )]);
    desk.does(&format!(
        "plugin grant unruly --net {} --loopback --secret TOKEN --header x-key",
        mock.url
    ));
    let seen = succeeded(
        desk.line(&get(&mock.url))
            .env("TOKEN", SECRET)
            .output()
            .unwrap(),
    );
    has(&mock.take_asked()[0].0, &format!("x-key: {SECRET}"));
    has(&seen, "you sent ****");
    lacks(seen, SECRET);
    has(
        desk.does("plugin audit"),
        "used     have the secret TOKEN sent",
    );
    for file in desk.path("home").read_dir().unwrap() {
        lacks(
            String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap_or_default()),
            SECRET,
        );
    }
    has(
        desk.fails("plugin grant unruly --net http://example.com --secret TOKEN"),
        "unencrypted",
    );
}

#[test]
fn a_secret_comes_from_the_system_keyring() {
    let (desk, mock) = (Desk::with_plugin("unruly"), server("hello"));
    let address = format!("unix:path={}", desk.path("bus").display());
    // A bus that starts no service of its own accord.
    let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
    let settings = desk.write(
        "bus.conf",
        format!("<busconfig><type>session</type><listen>{address}</listen>{policy}</busconfig>"),
    );
    let _bus = Running(
        Command::new("dbus-daemon")
            .arg("--config-file")
            .arg(settings)
            .spawn()
            .unwrap(),
    );
    eventually("the bus listens", || desk.path("bus").exists());
    let on_bus = |mut command: Command, input: &str| {
        command
            .env("DBUS_SESSION_BUS_ADDRESS", &address)
            .envs(["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|it| (it, desk.path(""))));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        child
    };
    let mut daemon = Command::new("gnome-keyring-daemon");
    daemon.args(["--foreground", "--unlock", "--components=secrets"]);
    let _keyring = Running(on_bus(daemon, "password"));
    let run = |line: &str, input: &str| on_bus(desk.line(line), input).wait_with_output().unwrap();
    eventually("the keyring takes the secret", || {
        run("secret set TOKEN", &format!("{SECRET}\n"))
            .status
            .success()
    });

    desk.does(&format!(
        "plugin grant unruly --net {} --loopback --secret TOKEN",
        mock.url
    ));
    succeeded(run(&get(&mock.url), ""));
    has(&mock.take_asked()[0].0, &format!("bearer {SECRET}"));
    succeeded(run("secret remove TOKEN", ""));
    has(
        String::from_utf8(run(&get(&mock.url), "").stderr).unwrap(),
        "diorama secret set TOKEN",
    );
    assert!(mock.take_asked().is_empty());
}
