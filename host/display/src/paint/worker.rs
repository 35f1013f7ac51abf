//! The thread that paints one look. It takes only the newest layout, and sleeps once that is sharp.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use egui::Context;

use super::body::{LAYERS, Layout};
use super::easel::{Easel, Update};
use super::swatch::Swatch;
use crate::threads;

/// How long nothing must move before the frame is sharpened.
const REST: Duration = Duration::from_millis(150);

pub enum Report {
    Ready(Box<Swatch>),
    Painted(Vec<Update>),
    /// The layout of this number is painted in full.
    Finished(u64),
    Failed(String),
}

/// Dropping it ends the thread, without waiting for that.
pub struct Worker {
    pub layouts: Sender<(u64, Layout)>,
    pub reports: Receiver<Report>,
}

impl Worker {
    /// With `is_for_picture`, no time is spent on lower resolutions.
    pub fn start(
        context: Context,
        studio: Arc<dyn Studio>,
        look: Look,
        is_for_picture: bool,
    ) -> Self {
        let ((layouts, inbox), (outbox, reports)) = (channel(), channel());
        threads::spawn(move || {
            let report = |report| {
                let _ = outbox.send(report);
                context.request_repaint();
            };
            let easel = studio.painter(&look).and_then(Easel::new);
            if let Err(why) = easel.and_then(|easel| serve(easel, &inbox, report, is_for_picture)) {
                report(Report::Failed(why));
            }
        });
        Self { layouts, reports }
    }
}

fn serve(
    mut easel: Easel,
    inbox: &Receiver<(u64, Layout)>,
    report: impl Fn(Report),
    is_for_picture: bool,
) -> Result<(), String> {
    report(Report::Ready(Box::new(easel.swatch)));
    let mut next = inbox.recv().ok();
    while let Some(first) = next {
        let (number, layout) = inbox.try_iter().last().unwrap_or(first);
        report(Report::Painted(match is_for_picture {
            true => easel.paint(&layout, [layout.scale; LAYERS])?,
            false => easel.follow(&layout)?,
        }));
        let mut patience = if is_for_picture { Duration::ZERO } else { REST };
        next = loop {
            match inbox.recv_timeout(std::mem::take(&mut patience)) {
                Err(RecvTimeoutError::Timeout) => {}
                received => break received.ok(),
            }
            match easel.sharpen(&layout) {
                Some(updates) => report(Report::Painted(updates?)),
                None => {
                    report(Report::Finished(number));
                    break inbox.recv().ok();
                }
            }
        };
    }
    Ok(())
}
