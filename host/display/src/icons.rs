//! Small line drawings. They are painted, so that they need no font.

use egui::accesskit::Role;
use egui::{Color32, Pos2, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Down,
    Right,
    Rise,
    Fall,
    Cross,
    Plus,
    Tick,
    More,
    Search,
    Undo,
    Redo,
    Bin,
    Target,
    Panel,
    Info,
    Warning,
    Calendar,
    Formula,
    Chip,
}

impl Icon {
    pub fn paint(self, ui: &Ui, centre: Pos2, color: Color32) {
        let (painter, stroke) = (ui.painter(), Stroke::new(1.5, color));
        let mirror = if self == Self::Redo { -1.0 } else { 1.0 };
        let line = |points: &[(f32, f32)]| {
            painter.add(Shape::line(
                points
                    .iter()
                    .map(|(x, y)| centre + vec2(x * mirror, *y))
                    .collect(),
                stroke,
            ));
        };
        let lines = |all: &[&[(f32, f32)]]| all.iter().for_each(|points| line(points));
        let frame = |size: Vec2| {
            painter.rect_stroke(
                egui::Rect::from_center_size(centre, size),
                3,
                stroke,
                egui::StrokeKind::Middle,
            )
        };
        match self {
            Self::Down => line(&[(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)]),
            Self::Chip => {
                frame(Vec2::splat(11.0));
                for (along, side) in [(-2.0, -1.0), (2.0, -1.0), (-2.0, 1.0), (2.0, 1.0)] {
                    lines(&[
                        &[(along, 5.5 * side), (along, 8.0 * side)],
                        &[(5.5 * side, along), (8.0 * side, along)],
                    ]);
                }
            }
            Self::Formula => lines(&[
                &[
                    (4.0, -5.5),
                    (2.0, -5.5),
                    (0.8, -4.0),
                    (-0.8, 4.0),
                    (-2.0, 5.5),
                    (-4.0, 5.5),
                ],
                &[(-2.8, -1.0), (3.2, -1.0)],
            ]),
            Self::Right => line(&[(-2.0, -4.0), (2.0, 0.0), (-2.0, 4.0)]),
            Self::Rise => lines(&[
                &[(0.0, 5.0), (0.0, -4.0)],
                &[(-3.5, -1.0), (0.0, -4.5), (3.5, -1.0)],
            ]),
            Self::Fall => lines(&[
                &[(0.0, -5.0), (0.0, 4.0)],
                &[(-3.5, 1.0), (0.0, 4.5), (3.5, 1.0)],
            ]),
            Self::Cross => lines(&[&[(-4.0, -4.0), (4.0, 4.0)], &[(-4.0, 4.0), (4.0, -4.0)]]),
            Self::Plus => lines(&[&[(-5.0, 0.0), (5.0, 0.0)], &[(0.0, -5.0), (0.0, 5.0)]]),
            Self::Tick => line(&[(-4.5, 0.5), (-1.5, 3.5), (4.5, -3.5)]),
            Self::More => [-5.0, 0.0, 5.0].iter().for_each(|x| {
                painter.circle_filled(centre + vec2(*x, 0.0), 1.5, color);
            }),
            Self::Search => {
                painter.circle_stroke(centre - Vec2::splat(1.0), 4.5, stroke);
                line(&[(2.5, 2.5), (6.0, 6.0)]);
            }
            Self::Undo | Self::Redo => lines(&[
                &[(-2.5, -6.0), (-6.0, -2.5), (-2.5, 1.0)],
                &[
                    (-6.0, -2.5),
                    (2.0, -2.5),
                    (4.8, -1.3),
                    (6.0, 1.5),
                    (4.8, 4.3),
                    (2.0, 5.5),
                    (-2.0, 5.5),
                ],
            ]),
            Self::Bin => lines(&[
                &[(-6.0, -3.5), (6.0, -3.5)],
                &[(-2.0, -3.5), (-2.0, -6.0), (2.0, -6.0), (2.0, -3.5)],
                &[(-4.5, -3.5), (-3.8, 6.0), (3.8, 6.0), (4.5, -3.5)],
            ]),
            Self::Target => {
                painter.circle_stroke(centre, 5.0, stroke);
                lines(&[
                    &[(0.0, -8.0), (0.0, -3.0)],
                    &[(0.0, 8.0), (0.0, 3.0)],
                    &[(-8.0, 0.0), (-3.0, 0.0)],
                    &[(8.0, 0.0), (3.0, 0.0)],
                ]);
            }
            Self::Panel => {
                frame(vec2(15.0, 13.0));
                line(&[(2.0, -6.5), (2.0, 6.5)]);
            }
            Self::Calendar => {
                frame(vec2(14.0, 13.0));
                line(&[(-7.0, -2.5), (7.0, -2.5)]);
            }
            Self::Info | Self::Warning => {
                let down = if self == Self::Info { 1.0 } else { -1.0 };
                painter.circle_stroke(centre, 7.0, stroke);
                painter.circle_filled(centre - vec2(0.0, 3.0 * down), 1.0, color);
                line(&[(0.0, -0.8 * down), (0.0, 3.8 * down)]);
            }
        }
    }

    /// The icon in a line of other things.
    pub fn ui(self, ui: &mut Ui, color: Color32) {
        let (_, rect) = ui.allocate_space(vec2(16.0, 18.0));
        self.paint(ui, rect.center(), color);
    }

    /// A button that shows only the icon. `name` is for its tooltip and for screen readers.
    pub fn button_ui(self, ui: &mut Ui, name: &str, size: f32, is_on: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        let palette = theme::palette(ui);
        if is_on || response.hovered() {
            ui.painter().rect_filled(
                rect,
                7,
                if is_on {
                    palette.accent_wash
                } else {
                    palette.wash
                },
            );
        }
        self.paint(
            ui,
            rect.center(),
            if is_on {
                palette.link
            } else if response.hovered() {
                palette.text
            } else {
                palette.muted
            },
        );
        theme::focus_ring(ui, &response, rect.shrink(3.0), 5.0);
        response.on_hover_text(name)
    }
}
