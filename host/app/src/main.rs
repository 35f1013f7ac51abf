//! The `diorama` binary.

use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    // On a machine without a desktop, Mesa looks for Wayland and prints errors that mean nothing.
    if cfg!(target_os = "linux")
        && ["XDG_RUNTIME_DIR", "DISPLAY"]
            .iter()
            .all(|name| std::env::var_os(name).is_none())
    {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    let Err(error) = diorama::run() else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` may stop reading before the end.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    // A plugin's own words may be part of it.
    let error = error
        .to_string()
        .replace(|it: char| it.is_control() && it != '\n', " ");
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}
