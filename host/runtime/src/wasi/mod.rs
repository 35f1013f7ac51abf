//! WASI as plugins get it: files and HTTP behind grants, no sockets and no environment.

mod files;
pub mod http;
mod mask;
pub mod nn;
pub mod output;

use std::time::Duration;

use wasmtime::Engine;
use wasmtime::component::{HasSelf, Linker};
use wasmtime_wasi::p2::bindings::{filesystem, sockets};
use wasmtime_wasi::sockets::{WasiSockets, WasiSocketsCtxView, WasiSocketsView};
use wasmtime_wasi::{
    Deterministic, HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView,
};

use self::output::Output;
use crate::sandbox::Sandbox;

/// Random bytes in one request.
const MAX_RANDOM_BYTES: u64 = 1 << 16;

pub fn linker(engine: &Engine) -> wasmtime::Result<Linker<Sandbox>> {
    let mut linker = Linker::<Sandbox>::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut linker)?;
    crate::bindings::nn::Ml::add_to_linker::<_, HasSelf<Sandbox>>(&mut linker, |it| it)?;
    linker.allow_shadowing(true);
    filesystem::preopens::add_to_linker::<_, HasSelf<Sandbox>>(&mut linker, |it| it)?;
    filesystem::types::add_to_linker::<_, HasSelf<Sandbox>>(&mut linker, |it| it)?;
    sockets::tcp_create_socket::add_to_linker::<_, WasiSockets>(&mut linker, refused_sockets)?;
    sockets::udp_create_socket::add_to_linker::<_, WasiSockets>(&mut linker, refused_sockets)?;
    sockets::ip_name_lookup::add_to_linker::<_, WasiSockets>(&mut linker, refused_sockets)?;
    Ok(linker)
}

/// The context refuses them. This only logs that.
fn refused_sockets(sandbox: &mut Sandbox) -> WasiSocketsCtxView<'_> {
    sandbox.authority.forbid(
        "use a socket",
        "plugins reach the network only through wasi:http",
    );
    sandbox.sockets()
}

pub fn context(is_pure: bool, output: &Output) -> WasiCtx {
    let mut builder = WasiCtx::builder();
    builder
        .allow_tcp(false)
        .allow_udp(false)
        .allow_ip_name_lookup(false)
        .stdout(output.clone())
        .stderr(output.clone())
        .max_random_size(MAX_RANDOM_BYTES);
    if is_pure {
        let fixed_bytes = || Deterministic::new((1..=251).collect());
        builder
            .wall_clock(Stopped)
            .monotonic_clock(Stopped)
            .secure_random(fixed_bytes())
            .insecure_random(fixed_bytes())
            .insecure_random_seed(0);
    }
    builder.build()
}

impl WasiView for Sandbox {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView {
            ctx: &mut self.wasi,
            table: &mut self.table,
        }
    }
}

/// A clock that always reads zero. Time reaches a surface in its arguments.
struct Stopped;

impl HostWallClock for Stopped {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl HostMonotonicClock for Stopped {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}
