//! The rows of a table. Only those in view are laid out, and all of them are one stop for Tab.

use diorama_tree::{Action, Node, Row, RowId, TableAction, Value, typed};
use egui::accesskit::Role;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Color32, EventFilter, FontId, Id, Key, Margin, Modifiers, Rect, ScrollArea, Sense, Stroke,
    StrokeKind, TextEdit, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::columns::Column;
use super::{DELETE_WIDTH, TableState};
use crate::icons::Icon;
use crate::widgets::id;
use crate::{Interaction, WorldView, theme};

pub const ROW_HEIGHT: f32 = 32.0;
const VISIBLE_ROWS: usize = 12;

/// A cell that is being typed into.
pub struct Editing {
    row: RowId,
    column: usize,
    text: String,
    is_new: bool,
    /// Whether it was drawn in this frame, and the action that would store its text.
    pub is_drawn: bool,
    pub pending: Option<Action>,
    /// What the cell takes, if the text is not that.
    pub problem: Option<String>,
}

pub struct Body<'a> {
    pub view: &'a mut WorldView,
    pub node: &'a Node,
    pub state: &'a mut TableState,
    pub widths: &'a [f32],
}

/// Paints one line in a cell, and returns where it went.
pub fn paint_text(
    ui: &Ui,
    cell: Rect,
    column: &Column,
    text: &str,
    font: FontId,
    color: Color32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(
        text.chars()
            .take(200)
            .collect::<String>()
            .replace(char::is_control, " "),
        font,
        color,
    );
    job.wrap = TextWrapping::truncate_at_width(cell.width() - 8.0 - column.end_margin);
    let galley = ui.painter().layout_job(job);
    let align = if column.decimals.is_some() {
        egui::Align2::RIGHT_CENTER
    } else {
        egui::Align2::LEFT_CENTER
    };
    let place = align.align_size_within_rect(
        galley.size(),
        Rect::from_x_y_ranges(
            cell.left() + 8.0..=cell.right() - column.end_margin,
            cell.y_range(),
        ),
    );
    ui.painter().galley(place.min, galley, color);
    place
}

impl Body<'_> {
    fn grid_id(&self) -> Id {
        id(self.node).with("rows")
    }

    fn is_editable(&self) -> bool {
        self.node.property("editable").is_true()
    }

    fn selected(&self) -> Vec<RowId> {
        RowId::all_in(self.node.property("selected"))
    }

    pub fn ui(mut self, ui: &mut Ui) {
        let rows = self.node.rows();
        let height = ROW_HEIGHT
            * if rows.len() > VISIBLE_ROWS + 1 {
                VISIBLE_ROWS as f32 + 0.5
            } else {
                rows.len() as f32
            };
        let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
        let grid = ui.interact(area, self.grid_id(), Sense::focusable_noninteractive());
        grid.widget_info(|| WidgetInfo::labeled(Role::Grid, ui.is_enabled(), self.node.name()));
        self.state.cursor = (
            self.state.cursor.0.min(rows.len() - 1),
            self.state.cursor.1.min(self.widths.len() - 1),
        );
        self.state
            .editing
            .take_if(|editing| rows.iter().all(|row| row.id != editing.row));
        let before = self.state.cursor;
        if grid.has_focus() {
            self.keys(ui);
        }
        let has_moved = before != self.state.cursor;
        if has_moved || (grid.gained_focus() && !grid.contains_pointer()) {
            let left = area.left() + self.widths[..self.state.cursor.1].iter().sum::<f32>();
            ui.scroll_to_rect(
                Rect::from_x_y_ranges(
                    left..=left + self.widths[self.state.cursor.1],
                    area.y_range(),
                ),
                None,
            );
        }
        let mut scroll = ScrollArea::vertical()
            .id_salt(self.grid_id())
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink([false, true]);
        if has_moved {
            let top = self.state.cursor.0 as f32 * ROW_HEIGHT;
            scroll = scroll.vertical_scroll_offset(
                self.state
                    .scrolled
                    .clamp(top + ROW_HEIGHT - height, top)
                    .max(0.0),
            );
        }
        let output = scroll.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            for at in visible {
                self.row_ui(ui, at, &rows[at], grid.has_focus());
            }
        });
        self.state.scrolled = output.state.clamped_offset().y;
    }

    fn keys(&mut self, ui: &mut Ui) {
        let arrows = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.grid_id(), arrows));
        let presses =
            |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let (rows, page) = (self.node.rows(), VISIBLE_ROWS as isize);
        let down = presses(Key::ArrowDown) - presses(Key::ArrowUp)
            + page * (presses(Key::PageDown) - presses(Key::PageUp))
            + rows.len() as isize * (presses(Key::End) - presses(Key::Home));
        let across = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        let (row, column) = self.state.cursor;
        self.state.cursor = (
            row.saturating_add_signed(down).min(rows.len() - 1),
            column
                .saturating_add_signed(across)
                .min(self.widths.len() - 1),
        );
        let row = &rows[self.state.cursor.0];
        let enters = presses(Key::Enter) + presses(Key::F2) > 0;
        if presses(Key::Space) > 0 || (enters && !self.is_editable()) {
            self.select(row.id);
        } else if enters {
            self.edit(row, self.state.cursor.1);
        } else if presses(Key::Delete) > 0 {
            let selected = self.selected();
            self.view.act(
                self.node,
                TableAction::Delete(if selected.contains(&row.id) {
                    selected
                } else {
                    vec![row.id]
                }),
                false,
            );
        }
    }

    fn select(&mut self, row: RowId) {
        let mut selected = self.selected();
        if selected.contains(&row) {
            selected.retain(|it| *it != row);
        } else {
            selected.retain(|_| self.node.property("select").as_text() == Some("many"));
            selected.push(row);
        }
        self.view
            .act(self.node, TableAction::Select(selected), false);
    }

    fn edit(&mut self, row: &Row, column: usize) {
        if let Some(earlier) = self.state.editing.take().and_then(|it| it.pending) {
            self.view.ask(Interaction::Act(earlier));
        }
        let name = &self.state.columns[column].name;
        match row.value.field(name) {
            Value::Bool(flag) => self.view.act(
                self.node,
                TableAction::Edit {
                    row: row.id,
                    column: name.clone(),
                    text: (!flag).to_string(),
                },
                false,
            ),
            Value::List(_) | Value::Map(_) => {}
            cell if self.is_editable() => {
                self.state.editing = Some(Editing {
                    row: row.id,
                    column,
                    text: cell.to_string(),
                    is_new: true,
                    is_drawn: true,
                    pending: None,
                    problem: None,
                })
            }
            _ => {}
        }
    }

    fn row_ui(&mut self, ui: &mut Ui, at: usize, row: &Row, has_focus: bool) {
        let palette = theme::palette(ui);
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let row_id = self.grid_id().with(row.id.0);
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .scope_id(row_id)
                .max_rect(line)
                .accessibility_parent(self.grid_id())
                .accessibility_role(Role::Row),
        );
        let is_selected = self.selected().contains(&row.id);
        let is_hovered = ui.is_enabled() && ui.rect_contains_pointer(line);
        if is_selected || is_hovered {
            ui.painter().rect_filled(
                line,
                6,
                if is_selected {
                    palette.accent_wash
                } else {
                    palette.wash.gamma_multiply(0.5)
                },
            );
        } else if at + 1 < self.node.rows().len() {
            ui.painter().hline(
                line.x_range(),
                line.bottom() - 0.5,
                Stroke::new(1.0, palette.border),
            );
        }
        let mut left = line.left();
        for (column, width) in self.widths.iter().enumerate() {
            let cell = Rect::from_x_y_ranges(left..=left + width, line.y_range());
            left += width;
            if self
                .state
                .editing
                .as_ref()
                .is_some_and(|it| (it.row, it.column) == (row.id, column))
            {
                self.editor_ui(ui, cell, row);
            } else if ui.clip_rect().x_range().intersects(cell.x_range()) {
                self.cell_ui(ui, cell, (at, column), row, has_focus, is_selected);
            }
        }
        if self.is_editable() {
            let rect = Rect::from_center_size(
                pos2(
                    line.right().min(ui.clip_rect().right()) - DELETE_WIDTH / 2.0 - 4.0,
                    line.center().y,
                ),
                vec2(24.0, 24.0),
            );
            let button = ui.interact(rect, row_id.with("delete"), Sense::CLICK);
            button.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Button,
                    ui.is_enabled(),
                    format!("Delete row {}", row.value.title()),
                )
            });
            if is_hovered || (has_focus && self.state.cursor.0 == at) {
                Icon::Bin.paint(
                    ui,
                    rect.center(),
                    if button.hovered() {
                        palette.danger
                    } else {
                        palette.muted
                    },
                );
            }
            if button.on_hover_text("Delete this row").clicked() {
                self.view
                    .act(self.node, TableAction::Delete(vec![row.id]), false);
            }
        }
    }

    fn cell_ui(
        &mut self,
        ui: &mut Ui,
        cell: Rect,
        place: (usize, usize),
        row: &Row,
        has_focus: bool,
        is_selected: bool,
    ) {
        let palette = theme::palette(ui);
        let column = &self.state.columns[place.1];
        let text = column.text(row.value.field(&column.name));
        let painted = paint_text(
            ui,
            cell,
            column,
            &text,
            theme::font(ui, 14.0, false),
            palette.text,
        );
        let mut response =
            ui.interact(cell, self.grid_id().with((row.id.0, place.1)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::GridCell, ui.is_enabled(), &text));
        ui.ctx().accesskit_node_builder(response.id, |it| {
            it.set_description(column.title.as_str());
            it.set_selected(is_selected);
        });
        if painted.width() > cell.width() - 20.0 - column.end_margin {
            response = response.on_hover_text(&text);
        }
        let is_current = has_focus && self.state.cursor == place;
        if is_current {
            ui.painter()
                .rect_stroke(cell, 6, Stroke::new(1.5, palette.link), StrokeKind::Inside);
            ui.ctx().accesskit_node_builder(self.grid_id(), |it| {
                it.set_active_descendant(response.id.accesskit_id())
            });
        }
        if response.clicked() {
            let selects = self.node.property("select").as_text().is_some();
            let was_here = std::mem::replace(&mut self.state.cursor, place) == place;
            ui.memory_mut(|memory| memory.request_focus(self.grid_id()));
            if self.is_editable()
                && ((response.double_clicked() && was_here) || (is_current && !selects))
            {
                self.edit(row, place.1);
            } else {
                self.select(row.id);
            }
        }
    }

    fn editor_ui(&mut self, ui: &mut Ui, cell: Rect, row: &Row) {
        let (grid, field_id) = (self.grid_id(), self.grid_id().with("editor"));
        let Some(editing) = &mut self.state.editing else {
            return;
        };
        let Some(column) = self.state.columns.get(editing.column) else {
            return;
        };
        let is_new = std::mem::take(&mut editing.is_new);
        if is_new {
            ui.memory_mut(|memory| memory.request_focus(field_id));
            let mut state = egui::text_edit::TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(editing.text.chars().count()),
            )));
            state.store(ui.ctx(), field_id);
        }
        let field = TextEdit::singleline(&mut editing.text)
            .id(field_id)
            .font(theme::font(ui, 14.0, false))
            .margin(Margin::symmetric(7, 6));
        // The key that began the edit must not end it.
        let field = ui.put(
            cell.shrink(1.0),
            if is_new {
                field.return_key(None)
            } else {
                field
            },
        );
        theme::name(&field, format!("New {}", column.title));
        let old = row.value.field(&column.name);
        let is_changed =
            editing.text != old.to_string() && !ui.input(|input| input.key_pressed(Key::Escape));
        let problem = typed::cell(old, &editing.text).err().filter(|_| is_changed);
        let edit = TableAction::Edit {
            row: row.id,
            column: column.name.clone(),
            text: editing.text.clone(),
        };
        editing.pending = self
            .node
            .action(Some(&edit.into()))
            .ok()
            .filter(|_| is_changed && problem.is_none());
        editing.is_drawn = true;
        if is_new || problem.is_some() && !field.has_focus() {
            editing.problem = problem;
            return field.request_focus();
        }
        if field.has_focus() {
            return;
        }
        if let Some(edit) = self.state.editing.take().and_then(|it| it.pending) {
            self.view.ask(Interaction::Act(edit));
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(grid));
        }
    }
}
