//! Markdown. Nothing in it reaches outside: a link shows its address, and an image its description.

use egui::accesskit::Role;
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Frame, Grid, Label, Margin, Stroke, Ui, vec2};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::code::code_ui;
use crate::theme;

/// Quotes and lists nested deeper than this are set as if they were not.
const MAX_DEPTH: usize = 12;

type Events<'a> = std::iter::Peekable<Parser<'a>>;

pub fn markdown_ui(ui: &mut Ui, text: &str) {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut events = Parser::new_ext(text, options).peekable();
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.vertical(|ui| {
        while events.peek().is_some() {
            blocks_ui(ui, &mut events, 0);
        }
    });
}

/// Draws blocks up to the end of the one around them.
fn blocks_ui(ui: &mut Ui, events: &mut Events, depth: usize) {
    loop {
        // The text of an item in a tight list is in no paragraph.
        text_ui(ui, events, 15.0, false);
        let tag = match events.next() {
            Some(Event::Start(tag)) => tag,
            Some(Event::Rule) => {
                ui.separator();
                continue;
            }
            _ => return,
        };
        match tag {
            Tag::Heading { level, .. } => {
                let size = [24.0, 19.0, 16.0]
                    .get(level as usize - 1)
                    .copied()
                    .unwrap_or(15.0);
                if let Some(heading) = text_ui(ui, events, size, true) {
                    ui.ctx().accesskit_node_builder(heading.id, |it| {
                        it.set_role(Role::Heading);
                        it.set_label(it.value().unwrap_or_default().to_owned());
                        it.set_level(level as usize);
                    });
                }
                events.next();
            }
            Tag::CodeBlock(kind) => {
                let language = if let CodeBlockKind::Fenced(language) = &kind {
                    language.as_ref()
                } else {
                    ""
                };
                code_ui(ui, spans(ui, events, 13.0, false).text.trim_end(), language);
                events.next();
            }
            _ if depth > MAX_DEPTH => {}
            Tag::BlockQuote(_) => {
                let quote = Frame::new()
                    .inner_margin(Margin {
                        left: 14,
                        ..Margin::ZERO
                    })
                    .show(ui, |ui| blocks_ui(ui, events, depth + 1))
                    .response
                    .rect;
                ui.painter().vline(
                    quote.left() + 1.5,
                    quote.y_range(),
                    Stroke::new(3.0, theme::palette(ui).outline),
                );
            }
            Tag::List(first) => drop(ui.scope(|ui| list_ui(ui, events, first, depth))),
            Tag::Table(_) => table_ui(ui, events),
            _ => blocks_ui(ui, events, depth + 1),
        }
    }
}

fn list_ui(ui: &mut Ui, events: &mut Events, mut number: Option<u64>, depth: usize) {
    ui.spacing_mut().item_spacing = vec2(0.0, 3.0);
    while let Some(Event::Start(Tag::Item)) = events.next() {
        ui.horizontal_top(|ui| {
            let (_, mark) = ui.allocate_space(vec2(24.0, 21.0));
            let color = theme::palette(ui).muted;
            match &mut number {
                Some(number) => {
                    ui.painter().text(
                        mark.right_top() - vec2(6.0, 0.0),
                        egui::Align2::RIGHT_TOP,
                        format!("{number}."),
                        theme::font(ui, 15.0, false),
                        color,
                    );
                    *number = number.saturating_add(1);
                }
                None => drop(ui.painter().circle_filled(
                    mark.center() - vec2(2.0, 1.0),
                    2.5,
                    color,
                )),
            }
            ui.vertical(|ui| blocks_ui(ui, events, depth + 1));
        });
    }
}

fn table_ui(ui: &mut Ui, events: &mut Events) {
    Grid::new(ui.next_auto_id())
        .striped(true)
        .spacing(vec2(24.0, 6.0))
        .show(ui, |ui| {
            while let Some(Event::Start(line)) = events.next() {
                while let Some(Event::Start(Tag::TableCell)) = events.next() {
                    ui.label(spans(ui, events, 14.0, line == Tag::TableHead));
                    events.next();
                }
                ui.end_row();
            }
        });
}

fn text_ui(ui: &mut Ui, events: &mut Events, size: f32, is_strong: bool) -> Option<egui::Response> {
    let job = spans(ui, events, size, is_strong);
    (!job.text.is_empty()).then(|| ui.add(Label::new(job).wrap()))
}

fn is_inline(event: &Event) -> bool {
    let is_span = |end: TagEnd| {
        matches!(
            end,
            TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image
        )
    };
    match event {
        Event::Start(tag) => is_span(tag.to_end()),
        Event::End(end) => is_span(*end),
        other => *other != Event::Rule,
    }
}

/// The text up to the start or end of a block.
fn spans(ui: &Ui, events: &mut Events, size: f32, is_strong: bool) -> LayoutJob {
    let palette = theme::palette(ui);
    let mut format = TextFormat {
        line_height: Some((size * 1.4).round()),
        ..TextFormat::simple(theme::font(ui, size, is_strong), palette.text)
    };
    let mut around = Vec::new();
    let mut job = LayoutJob::default();
    while let Some(event) = events.next_if(is_inline) {
        match event {
            Event::Start(tag) => {
                around.push((format.clone(), tag.clone()));
                match tag {
                    Tag::Strong => format.font_id = theme::font(ui, size, true),
                    Tag::Strikethrough => format.strikethrough = Stroke::new(1.0, palette.text),
                    Tag::Link { .. } => format.color = palette.link,
                    _ => format.italics = true,
                }
            }
            Event::End(_) => {
                let Some((outer, tag)) = around.pop() else {
                    continue;
                };
                format = outer;
                if let Tag::Link { dest_url, .. } = tag
                    && !job.text.ends_with(&*dest_url)
                {
                    job.append(
                        &format!(" ({dest_url})"),
                        0.0,
                        TextFormat {
                            color: palette.muted,
                            ..format.clone()
                        },
                    );
                }
            }
            Event::Code(code) => {
                let background: Color32 = palette.wash;
                job.append(
                    &code,
                    0.0,
                    TextFormat {
                        font_id: FontId::monospace(size - 1.5),
                        background,
                        valign: egui::Align::Center,
                        line_height: None,
                        ..format.clone()
                    },
                );
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                job.append(&text, 0.0, format.clone())
            }
            Event::TaskListMarker(is_done) => {
                job.append(if is_done { "[x] " } else { "[ ] " }, 0.0, format.clone())
            }
            Event::HardBreak => job.append("\n", 0.0, format.clone()),
            _ => job.append(" ", 0.0, format.clone()),
        }
    }
    job
}
