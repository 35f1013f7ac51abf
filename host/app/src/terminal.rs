//! Progress on standard error: bars on a terminal, and one line for each stage elsewhere.

use std::io::{self, Write};
use std::time::Duration;

use diorama_session::{Observer, Progress};
use diorama_tree::Node;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

#[derive(Default)]
pub struct Terminal {
    stage: Mutex<Option<(String, ProgressBar)>>,
    /// The stages that were printed as lines. A model goes back to some many times.
    announced: Mutex<Vec<String>>,
}

impl Terminal {
    /// Takes the bar off the screen.
    pub fn clear(&self) {
        if let Some((_, bar)) = self.stage.lock().take() {
            bar.finish_and_clear();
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
}
