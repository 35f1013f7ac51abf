//! The frame of a world: its size, logo, sidebar and dialog, and choosing a part of it.

use diorama_tree::style::Look;
use diorama_tree::{Node, Role};
use egui::accesskit::Role as Accessible;
use egui::epaint::RectShape;
use egui::{
    Align, Frame, Key, Layout, Margin, Modifiers, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, WidgetInfo, pos2, vec2,
};

use super::{id, image, layout};
use crate::arrange::cells_ui;
use crate::card::Card;
use crate::icons::Icon;
use crate::paint::{Body, Part};
use crate::theme::{self, COLUMN_WIDTH, GAP};
use crate::{Interaction, WorldView};

const PHONE_WIDTH: f32 = 390.0;
const PHONE_HEIGHT: f32 = 640.0;
const TABLET_WIDTH: f32 = 820.0;
const DESKTOP_WIDTH: f32 = 1280.0;
const SIDEBAR_WIDTH: f32 = 250.0;
const DIALOG_WIDTH: f32 = 440.0;
const MARGIN: f32 = 28.0;

/// How far the sheet of a painted world reaches around its contents.
const SHEET_MARGIN: f32 = 26.0;

pub fn world_ui(view: &mut WorldView, ui: &mut Ui, tree: &Node) {
    let open = |role| {
        tree.walk()
            .filter(|it| it.is(role) && it.property("open").is_true())
            .last()
    };
    let (page, dialog) = (open(Role::Page), open(Role::Dialog));
    let [last_page, last_dialog] = std::mem::replace(
        &mut view.places,
        [page, dialog].map(|it| it.map(|it| it.id.clone())),
    );
    if last_page.is_some() && last_page != view.places[0] {
        ui.scroll_to_cursor_animation(Some(Align::Min), egui::style::ScrollAnimation::none());
    }
    let size = tree.property("style").field("size").as_text();
    let device = [("phone", PHONE_WIDTH), ("tablet", TABLET_WIDTH)]
        .into_iter()
        .find(|(name, _)| size == Some(name));
    let device = device
        .map(|(_, width)| width)
        .filter(|width| ui.available_width() >= width + 40.0);
    let palette = theme::palette(ui);
    let has_look = Look::of(tree.property("style")).is_some();
    let margin = MARGIN
        + if has_look && device.is_none() {
            SHEET_MARGIN + 8.0
        } else {
            0.0
        };
    Body::still(id(tree), Part::Backdrop, ui.clip_rect()).mark(ui);
    let backdrop = ui.painter().rect_filled(
        ui.clip_rect(),
        0,
        if device.is_some() {
            palette.wash
        } else {
            palette.canvas
        },
    );

    let top = ui.cursor().top();
    let mut area = ui.clip_rect().intersect(Rect::from_x_y_ranges(
        ui.max_rect().x_range(),
        top..=f32::INFINITY,
    ));
    let mut radius = 0;
    ui.scope(|ui| {
        if dialog.is_some() || view.is_picking {
            ui.visuals_mut().disabled_alpha = 1.0;
            ui.disable();
        }
        let sheet = ui.painter().add(egui::Shape::Noop);
        let mark_sheet = |ui: &Ui, rect| Body::still(id(tree), Part::Sheet, rect).mark(ui);
        ui.add_space(margin);
        if let Some(width) = device {
            radius = 28;
            let screen = Frame::new()
                .fill(palette.canvas)
                .stroke(Stroke::new(1.5, palette.outline))
                .corner_radius(radius)
                .inner_margin(Margin::symmetric(18, 26));
            let shown = theme::column_ui(ui, width, |ui| {
                screen.show(ui, |ui| {
                    ui.set_min_size(vec2(
                        ui.available_width(),
                        PHONE_HEIGHT - 2.0 * MARGIN - 52.0,
                    ));
                    contents_ui(view, ui, tree);
                })
            });
            mark_sheet(ui, shown.response.rect);
            area = area.intersect(shown.response.rect);
        } else {
            let has_sidebar = tree.walk().any(|it| it.is(Role::Sidebar));
            let width = if size == Some("desktop") {
                DESKTOP_WIDTH
            } else {
                COLUMN_WIDTH
                    + if has_sidebar {
                        SIDEBAR_WIDTH + 2.0 * GAP
                    } else {
                        0.0
                    }
            };
            let room = ui.available_width() - 2.0 * (SHEET_MARGIN + 10.0);
            let width = if has_look { width.min(room) } else { width };
            let column = theme::column_ui(ui, width, |ui| {
                contents_ui(view, ui, tree);
                ui.min_rect().with_max_x(ui.max_rect().right())
            });
            if palette.ground.is_some() {
                let (rect, edge) = (
                    column.expand(SHEET_MARGIN),
                    Stroke::new(1.0, palette.border),
                );
                ui.painter().set(
                    sheet,
                    RectShape::new(rect, 20, palette.canvas, edge, StrokeKind::Inside),
                );
                mark_sheet(ui, rect);
            }
        }
        ui.add_space(margin);
    });
    let has_accent = tree.property("style").get("accent").is_some();
    view.skin.cover(ui, backdrop, has_accent, view.waits);
    if let Some(dialog) = dialog {
        ui.painter().rect_filled(area, radius, palette.shade());
        view.placed.clear();
        let height = dialog_ui(view, ui, dialog, area, last_dialog != view.places[1]);
        // A picture is as tall as the world, and must have room for the dialog too.
        if view.waits {
            ui.add_space((top + height + 5.0 * MARGIN - ui.cursor().top()).max(0.0));
        }
    }
    // A dialog lies over other bodies, and so keeps flat colours.
    Body::take_marked(ui);
    picking_ui(view, ui, tree);
}

fn contents_ui(view: &mut WorldView, ui: &mut Ui, tree: &Node) {
    image::logo_ui(view, ui, tree);
    let sidebars: Vec<_> = tree.walk().filter(|it| it.is(Role::Sidebar)).collect();
    let side_ui = |view: &mut WorldView, ui: &mut Ui| {
        sidebars.iter().for_each(|it| layout::card_ui(view, ui, it))
    };
    let main = ui.available_width() - SIDEBAR_WIDTH - 2.0 * GAP;
    if sidebars.is_empty() {
        view.nodes_ui(ui, &tree.children);
    } else if main >= PHONE_WIDTH {
        cells_ui(ui, &[SIDEBAR_WIDTH, main], 2.0 * GAP, |at, ui| match at {
            0 => {
                side_ui(view, ui);
                // A sidebar keeps its own height.
                Card::take_last(ui);
            }
            _ => view.nodes_ui(ui, &tree.children),
        });
    } else {
        let (title, rest) = tree
            .children
            .split_at(usize::from(tree.children[0].is(Role::Heading)));
        view.nodes_ui(ui, title);
        ui.add_space(GAP - ui.spacing().item_spacing.y);
        side_ui(view, ui);
        ui.add_space(GAP - ui.spacing().item_spacing.y);
        view.nodes_ui(ui, rest);
    }
    if tree.children.is_empty() {
        super::empty_ui(ui, "This program shows nothing yet");
    }
}

/// A dialog keeps to the world's area, so that it cannot cover the window's own controls. Returns
/// its height.
fn dialog_ui(view: &mut WorldView, ui: &mut Ui, dialog: &Node, area: Rect, is_new: bool) -> f32 {
    let width = DIALOG_WIDTH.min(area.width() - 2.0 * GAP);
    let above = (area.height() / 8.0).min(3.0 * MARGIN);
    let rect = Rect::from_min_size(
        pos2(area.center().x - width / 2.0, area.top() + above),
        vec2(width, area.height() - above - GAP).max(egui::Vec2::ZERO),
    );
    let mut builder = UiBuilder::new()
        .scope_id(id(dialog))
        .max_rect(rect)
        .accessibility_role(Accessible::Dialog)
        .accessibility_label(&dialog.label);
    if view.is_picking {
        builder = builder.disabled();
    }
    let mut ui = ui.new_child(builder);
    let card = theme::card(&ui)
        .inner_margin(20)
        .shadow(ui.visuals().popup_shadow);
    card.show(&mut ui, |ui| {
        ui.set_width(ui.available_width());
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 26.0),
            Layout::right_to_left(Align::Center),
            |ui| {
                if !dialog.is_disabled() {
                    let close = Icon::Cross.button_ui(ui, "Close", 26.0, false);
                    let is_escaped = ui.is_enabled()
                        && !egui::Popup::is_any_open(ui.ctx())
                        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
                    if close.clicked() || is_escaped {
                        view.click(ui, dialog, false);
                    }
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(theme::strong(&dialog.label, 18.0)).truncate())
                });
            },
        );
        ui.add_space(4.0);
        ScrollArea::vertical()
            .content_margin(Margin::symmetric(0, 4))
            .show(ui, |ui| {
                ui.scope_builder(crate::card::inside(), |ui| {
                    view.nodes_ui(ui, &dialog.children)
                })
            });
    });
    if let Some(first) = dialog
        .controls()
        .next()
        .filter(|it| is_new && !view.waits && it.is(Role::TextInput))
    {
        ui.memory_mut(|memory| memory.request_focus(id(first)));
    }
    ui.min_rect().height()
}

fn picking_ui(view: &mut WorldView, ui: &mut Ui, tree: &Node) {
    let palette = theme::palette(ui);
    for (node, rect) in std::mem::take(&mut view.placed) {
        let rect = rect.expand(3.0);
        let mut is_lit = view.marked.as_ref() == Some(&node);
        if view.is_picking {
            let response = ui
                .interact(rect, egui::Id::unique(("pick", &node.0)), Sense::click())
                .on_hover_cursor(egui::CursorIcon::Crosshair);
            let name = || tree.walk().find(|it| it.id == node).map_or("", Node::name);
            response.widget_info(|| {
                WidgetInfo::labeled(Accessible::Button, true, format!("Choose {}", name()))
            });
            is_lit = response.hovered() || response.has_focus();
            if response.clicked() {
                view.ask(Interaction::Pick(node));
            }
        }
        if is_lit {
            ui.painter().rect(
                rect,
                10,
                palette.link.gamma_multiply(0.08),
                Stroke::new(2.0, palette.link),
                StrokeKind::Middle,
            );
        }
    }
}
