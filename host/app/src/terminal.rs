//! Progress on standard error: bars on a terminal, and one line for each stage elsewhere.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use diorama_session::{Line, Observer, Progress};
use diorama_tree::Node;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

#[derive(Default)]
pub struct Terminal {
    stage: Mutex<Option<(String, ProgressBar)>>,
    /// The stages that were printed as lines. A model goes back to some many times.
    announced: Mutex<Vec<String>>,
    /// Plugins' failures. They are held back, since the command's own error may say the same.
    errors: Mutex<Vec<String>>,
}

impl Terminal {
    /// Takes the bar off the screen.
    pub fn clear(&self) {
        if let Some((_, bar)) = self.stage.lock().take() {
            bar.finish_and_clear();
        }
    }

    /// Prints the failures of plugins that `error` does not tell of.
    pub fn warn_unless_in(&self, error: &str) {
        let mut errors = std::mem::take(&mut *self.errors.lock());
        errors.dedup();
        for text in errors.iter().filter(|it| !error.contains(*it)) {
            let _ = writeln!(io::stderr(), "warning: {}", one_line(text));
        }
    }

    fn begin(&self, progress: &Progress) -> ProgressBar {
        let template = match (progress.total, progress.counts_bytes) {
            (0, _) => "{spinner} {msg}",
            (_, true) => "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
            (_, false) => "{msg} {wide_bar} {percent}%",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(progress.total).with_style(style);
        let bar = bar
            .with_message(progress.stage.clone())
            .with_position(progress.done);
        let mut announced = self.announced.lock();
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        } else if !announced.contains(&progress.stage) {
            let _ = writeln!(io::stderr(), "{}", progress.stage);
            announced.push(progress.stage.clone());
        }
        bar
    }
}

impl Observer for Terminal {
    fn progress(&self, progress: Progress) {
        if let Some((_, bar)) = self
            .stage
            .lock()
            .as_ref()
            .filter(|(stage, _)| *stage == progress.stage)
        {
            return bar.set_position(progress.done);
        }
        self.clear();
        *self.stage.lock() = Some((progress.stage.clone(), self.begin(&progress)));
    }

    fn preview(&self, _: &Node) {}

    fn plugin_said(&self, name: &str, line: &Line) {
        let text = match line {
            Line::Output(text) => format!("[{name}] {text}"),
            Line::Error(text) if name.is_empty() => format!("warning: {text}"),
            Line::Error(text) => return self.errors.lock().push(text.clone()),
            Line::Refusal(text) => format!("refused: {text}"),
        };
        self.clear();
        let _ = writeln!(io::stderr(), "{}", one_line(text));
    }
}

/// Text from a world or a plugin, made safe to put on one line of a terminal.
pub fn one_line(text: impl Display) -> String {
    let escape = |character: char| match character.is_control() {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.to_string().chars().map(escape).collect()
}
