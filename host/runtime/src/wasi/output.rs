//! Turns a plugin's standard output and standard error into lines of its log.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

use crate::{Health, Line};

/// Bytes that a guest is asked to write at once.
const CHUNK: usize = 1 << 16;

#[derive(Clone)]
pub struct Output(Arc<Mutex<Log>>);

struct Log {
    health: Arc<Health>,
    limit: usize,
    /// Bytes in this call, also those that were dropped.
    written: usize,
    line: Vec<u8>,
}

impl Log {
    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.health.note(Line::Output(
            String::from_utf8_lossy(&line).trim_end().to_owned(),
        ));
    }
}

impl Output {
    /// `limit` is the bytes that are kept of each call.
    pub fn new(health: Arc<Health>, limit: usize) -> Self {
        Self(Arc::new(Mutex::new(Log {
            health,
            limit,
            written: 0,
            line: Vec::new(),
        })))
    }

    pub fn end_call(&self) {
        let mut log = self.0.lock();
        if !log.line.is_empty() {
            log.end_line();
        }
        if let dropped @ 1.. = std::mem::take(&mut log.written).saturating_sub(log.limit) {
            log.health.note(Line::Output(format!(
                "({dropped} more bytes were over the limit on output)"
            )));
        }
    }
}

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Output {
    /// Only WASI 0.3 asks for this.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }

    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}

impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let mut log = self.0.lock();
        let room = log.limit.saturating_sub(log.written);
        log.written = log.written.saturating_add(bytes.len());
        for piece in bytes[..room.min(bytes.len())].split_inclusive(|it| *it == b'\n') {
            log.line.extend(piece);
            if piece.ends_with(b"\n") {
                log.end_line();
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(CHUNK)
    }
}
