//! One plugin in the manager: its state, what it needs and uses, its grants and its log.

use diorama_display::icons::Icon;
use diorama_display::{format, theme};
use diorama_session::Line;
use diorama_session::grants::{End, Holder};
use egui::{Color32, Frame, Label, Margin, RichText, Sides, Ui};
use indicatif::DecimalBytes;

use super::overview::Plugin;
use super::steward::{Order, Steward};
use crate::window::command::Command;

/// The latest lines of a plugin's log that are shown.
const LINES: usize = 4;

pub struct Card<'a> {
    pub plugin: &'a Plugin,
    pub steward: &'a Steward,
    /// Whether the open world uses another version of it.
    pub is_outdated: bool,
    pub removing: &'a mut Option<String>,
}

pub fn warning_ui(ui: &mut Ui, text: &str) {
    let palette = theme::palette(ui);
    ui.label(
        RichText::new(format::capitalised(text))
            .size(13.0)
            .color(palette.readable(palette.warning)),
    );
}

fn pill_ui(ui: &mut Ui, text: &str, color: Color32) {
    let palette = theme::palette(ui);
    let frame = Frame::new()
        .fill(palette.wash_of(color))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(8, 2));
    frame.show(ui, |ui| {
        ui.label(theme::strong(text, 11.5).color(palette.readable(color)))
    });
}

/// A small button that a screen reader names more fully.
fn button_ui(ui: &mut Ui, label: &str, name: String) -> bool {
    let button = theme::small_button_ui(ui, label);
    theme::name(&button, name);
    button.clicked()
}

impl Card<'_> {
    pub fn ui(mut self, ui: &mut Ui) -> Option<Command> {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().interact_size.y = 20.0;
        self.head_ui(ui);
        let entry = &self.plugin.entry;
        let health = &entry.health;
        let mut facts = Vec::from_iter(
            entry
                .compiled
                .as_ref()
                .map(|it| it.shape.kinds().join(", ")),
        );
        facts.extend(entry.hash().map(|it| format!("{it:.12}")));
        let (memory, time) = (
            DecimalBytes(health.memory() as u64),
            health.time().as_secs_f64() * 1e3,
        );
        facts.push(match health.calls() {
            0 => "not called yet".to_owned(),
            1 => format!("{memory} of memory · 1 call in {time:.1} ms"),
            calls => format!("{memory} of memory · {calls} calls in {time:.1} ms"),
        });
        ui.label(theme::caption(ui, facts.join(" · ")));
        if let Some(active) = entry.active() {
            for (need, provider) in active
                .plugin
                .shape()
                .needs()
                .zip(&active.plugin.setup.providers)
            {
                ui.label(theme::caption(
                    ui,
                    format!("Uses {} from {}", need.name, provider.name()),
                ));
            }
        }
        entry
            .status()
            .1
            .into_iter()
            .for_each(|why| warning_ui(ui, why));
        self.grants_ui(ui);
        self.log_ui(ui);
        let name = &entry.row.name;
        let upgrade_ui = |ui: &mut Ui| {
            button_ui(
                ui,
                "Move to this one",
                format!("Move the world to this version of {name}"),
            )
        };
        let text_ui = |ui: &mut Ui| {
            ui.label(RichText::new("The open world uses another version.").size(13.0))
        };
        (self.is_outdated && Sides::new().height(26.0).show(ui, text_ui, upgrade_ui).1)
            .then(|| Command::Upgrade(name.clone()))
    }

    fn head_ui(&mut self, ui: &mut Ui) {
        let (row, palette) = (&self.plugin.entry.row, theme::palette(ui));
        let (name, state) = (&row.name, self.plugin.entry.status().0);
        let name_ui = |ui: &mut Ui| {
            ui.add(Label::new(theme::strong(name, 15.0)).truncate())
                .on_hover_text(format!("From {}", row.origin));
            let color = match state {
                "running" => palette.success,
                "waiting" => palette.warning,
                "failed" => palette.danger,
                _ => palette.muted,
            };
            pill_ui(ui, state, color);
            if row.is_in_dev() {
                pill_ui(ui, "in development", palette.info);
            }
        };
        let buttons_ui = |ui: &mut Ui| {
            if (self.plugin.is_built_in() && row.is_enabled) || row.is_in_dev() {
                return;
            }
            if self.removing.as_ref() == Some(name) {
                self.removing
                    .take_if(|_| button_ui(ui, "Keep", format!("Keep {name}")));
                if button_ui(
                    ui,
                    "Remove, with its grants and storage",
                    format!("Really remove {name}"),
                ) {
                    self.steward.send(Order::Remove(name.clone()));
                    *self.removing = None;
                }
                return;
            }
            if Icon::Bin
                .button_ui(ui, &format!("Remove {name}"), 26.0, false)
                .clicked()
            {
                *self.removing = Some(name.clone());
            }
            let switch = if row.is_enabled { "Disable" } else { "Enable" };
            if button_ui(ui, switch, format!("{switch} {name}")) {
                self.steward
                    .send(Order::Enable(name.clone(), !row.is_enabled));
            }
        };
        Sides::new()
            .height(28.0)
            .shrink_left()
            .show(ui, name_ui, buttons_ui);
    }

    fn grants_ui(&self, ui: &mut Ui) {
        let (entry, palette) = (&self.plugin.entry, theme::palette(ui));
        for grant in &self.plugin.grants {
            let text_ui = |ui: &mut Ui| {
                Icon::Tick.ui(ui, palette.success);
                let text = RichText::new(format!("May {}, {}", grant.thing, grant.end)).size(13.0);
                ui.add(Label::new(text).truncate())
                    .on_hover_text(format!("Given {} by {}", grant.given, grant.by));
            };
            let revoke_ui =
                |ui: &mut Ui| button_ui(ui, "Revoke", format!("Revoke: {}", grant.thing));
            if Sides::new()
                .height(26.0)
                .shrink_left()
                .show(ui, text_ui, revoke_ui)
                .1
            {
                self.steward.send(Order::Revoke(grant.id));
            }
        }
        for (what, things) in &self.plugin.requests {
            theme::alert(ui, palette.warning).show(ui, |ui| {
                ui.set_width(ui.available_width());
                let wanted = things
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
                    .join(", and ");
                ui.label(theme::strong(format!("Let it {wanted}?"), 13.0));
                ui.add(
                    Label::new(theme::caption(ui, format!("It was refused: {what}"))).truncate(),
                );
                ui.horizontal(|ui| {
                    for (label, end) in [
                        ("Once", End::Once),
                        ("This run", End::Run),
                        ("Until revoked", End::Revoked),
                    ] {
                        if button_ui(ui, label, format!("Let {} {wanted}, {end}", entry.row.name)) {
                            let holder =
                                Holder::new(&entry.row.name, entry.hash().unwrap_or_default());
                            self.steward.send(Order::Grant(holder, things.clone(), end));
                        }
                    }
                });
            });
        }
    }

    fn log_ui(&self, ui: &mut Ui) {
        let palette = theme::palette(ui);
        let mut lines = self.plugin.entry.health.lines();
        lines.retain(|line| !matches!(line, Line::Refusal(it) if it.is_grantable()));
        lines.dedup();
        if lines.is_empty() {
            return;
        }
        Frame::new()
            .fill(palette.wash)
            .corner_radius(6)
            .inner_margin(8)
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                for line in &lines[lines.len().saturating_sub(LINES)..] {
                    let color = match line {
                        Line::Output(_) => palette.muted,
                        Line::Error(_) | Line::Refusal(_) => palette.danger,
                    };
                    ui.add(
                        Label::new(
                            RichText::new(format!("{:.400}", line.to_string()))
                                .monospace()
                                .size(12.0)
                                .color(color),
                        )
                        .truncate(),
                    );
                }
            });
    }
}
