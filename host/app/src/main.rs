//! The `diorama` binary.

use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    // On a machine without a desktop, Mesa still needs this folder, and complains or crashes.
    let is_bare = ["XDG_RUNTIME_DIR", "DISPLAY"]
        .iter()
        .all(|name| std::env::var_os(name).is_none());
    let folder = (cfg!(target_os = "linux") && is_bare).then(tempfile::tempdir);
    if let Some(Ok(folder)) = &folder {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", folder.path()) };
    }
    let result = diorama::run();
    diorama_display::wait_for_threads();
    let Err(error) = result else {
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
