//! Adding plugins from files and from a real registry.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use oci_client::Client;
use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::secrets::RegistryAuth;

use super::{another_version, call, fixture, has, lacks, text};
use crate::support::{Desk, Running, eventually};

#[test]
fn adding_keeps_the_users_comments_and_pins_the_bytes() {
    let desk = Desk::new();
    desk.configure("# Mine\n[limits]\nhandles = 99 # enough");
    let file = another_version(&desk, "unruly");
    let added = desk.does(&format!("plugin add {}", text(&file)));
    std::fs::write(&file, "changed since").unwrap();
    has(desk.does(&call("misbehave", &["not"])), "done");
    let config = std::fs::read_to_string(desk.path("home/config.toml")).unwrap();
    has(&config, "# Mine\n[limits]\nhandles = 99 # enough");
    has(&config, added.split_whitespace().nth(1).unwrap());

    has(
        desk.fails("plugin add unruly.wasm"),
        "no WebAssembly component",
    );
    desk.write("core.wasm", wat::parse_str("(module)").unwrap());
    has(desk.fails("plugin add core.wasm"), "core module");
    has(
        desk.fails("plugin add build/unruly"),
        "neither a file nor a reference",
    );
    has(desk.fails("plugin remove script"), "built-in");
    assert_eq!(
        std::fs::read_to_string(desk.path("home/config.toml")).unwrap(),
        config
    );
}

#[tokio::test]
async fn a_plugin_from_a_registry_is_pinned_by_its_digest_and_worlds_say_where_to_get_it() {
    let (desk, other) = (Desk::new(), Desk::new());
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let storage = desk.path("registry");
    let settings = desk.write("registry.yml", format!("version: 0.1\nstorage:\n  filesystem:\n    rootdirectory: {}\nhttp:\n  addr: {address}\n", text(&storage)));
    let _registry = Running(
        Command::new("docker-registry")
            .arg("serve")
            .arg(settings)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    eventually("the registry listens", || {
        TcpStream::connect(address).is_ok()
    });
    let client = Client::new(ClientConfig {
        protocol: ClientProtocol::Http,
        ..ClientConfig::default()
    });
    let tag = format!("{address}/harbour/unruly:1.0");
    let push = async |file| {
        let layer = ImageLayer::new(
            std::fs::read(file).unwrap(),
            "application/wasm".to_owned(),
            None,
        );
        let config = Config::new(
            &b"{}"[..],
            "application/vnd.wasm.config.v0+json".to_owned(),
            None,
        );
        client
            .push(
                &tag.parse().unwrap(),
                &[layer],
                config,
                &RegistryAuth::Anonymous,
                None,
            )
            .await
            .unwrap();
    };
    push(fixture("unruly")).await;
    desk.does(&format!("plugin add {tag}"));
    desk.start("widget(\"unruly\")");
    has(
        desk.fails(&format!("plugin add {address}/harbour/absent:1.0")),
        "cannot fetch",
    );

    // The tag moves on, and the world still leads to its own version.
    push(another_version(&desk, "unruly")).await;
    std::fs::copy(desk.path("w.world"), other.path("w.world")).unwrap();
    let shown = other.does("show w.world");
    other.does(
        shown
            .split("`diorama ")
            .nth(1)
            .unwrap()
            .split('`')
            .next()
            .unwrap(),
    );
    lacks(other.does("show w.world"), "error");
}
