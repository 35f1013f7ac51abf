//! The design panel: a world's look, exact colours, font, logo and size. It is itself a small tree.

use std::path::PathBuf;

use diorama_display::{Interaction, WorldView, format, theme};
use diorama_session::{Gesture, Restyle};
use diorama_tree::{Action, Node, Role, Value, style};
use egui::{ScrollArea, Ui};

use crate::window::file_dialog::Purpose;
use crate::window::{Request, Worker};

/// Keeps these ids apart from a world's.
const PREFIX: &str = "design/";

#[derive(Default)]
pub struct Design(WorldView);

fn controls(ui: &Ui, settings: &Value) -> Vec<Node> {
    let control = |role, name: &str, value: Value| {
        Node::new(role, format::capitalised(name))
            .with_id(format!("{PREFIX}{name}"))
            .with_value(value)
    };
    let given = |name, otherwise: &str| settings.field(name).as_text().unwrap_or(otherwise).into();
    let palette = theme::palette(ui).styled(settings);
    let colors = style::COLORS.into_iter().zip([
        palette.accent,
        palette.canvas,
        palette.surface,
        palette.text,
    ]);
    let colors = colors.map(|(name, color)| {
        control(
            Role::ColorInput,
            name,
            given(name, &color.to_hex()[.."#rrggbb".len()]),
        )
    });
    let size = control(Role::Select, "size", given("size", "column"))
        .with("options", style::SIZES.map(Value::from).to_vec());
    let font = control(Role::TextInput, "font", given("font", ""))
        .with("placeholder", "sans")
        .with("help", "sans, serif, mono or the name of an installed font");
    let logo = control(
        Role::FileInput,
        "logo",
        settings.get("logo").map(|_| "the logo").into(),
    );
    let reset = control(Role::Button, "reset the style", Value::None).with("primary", false);
    let look = control(Role::TextInput, "look", given("look", ""))
        .with("placeholder", style::PLAIN)
        .with(
            "help",
            "Words to paint it in, such as “brushed copper at dusk”",
        );
    let seed = control(
        Role::NumberInput,
        "seed",
        settings.get("seed").cloned().unwrap_or(0.into()),
    )
    .with("min", 0)
    .with("help", "Another number gives another picture");
    [look]
        .into_iter()
        .chain(style::Look::of(settings).map(|_| seed))
        .chain([size])
        .chain(colors)
        .chain([font, logo, reset])
        .collect()
}

impl Design {
    /// Returns a file dialog to open.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        tree: &Node,
        is_current: bool,
        worker: &mut Worker,
    ) -> Option<Purpose> {
        let nodes = controls(ui, tree.property("style"));
        let scroll = ScrollArea::vertical().auto_shrink(false).content_margin(4);
        for interaction in scroll
            .show(ui, |ui| self.0.panel_ui(ui, &nodes, is_current))
            .inner
        {
            match interaction {
                Interaction::Act(action) => worker.send(Request::Restyle(restyle(&action))),
                Interaction::Adjust(action, gesture) => worker.send(Request::Restyle(Restyle {
                    gesture: Some(Gesture::Replacing(gesture)),
                    ..restyle(&action)
                })),
                _ => return Some(Purpose::Logo),
            }
        }
        None
    }
}

fn restyle(action: &Action) -> Restyle {
    let target = action.target.0.trim_start_matches(PREFIX);
    let value = |name| {
        style::read(name, &action.value.clone().unwrap_or_default().to_string()).unwrap_or_default()
    };
    let is_reset = action.value.is_none();
    let settings = style::SETTINGS
        .into_iter()
        .filter(|name| *name == target || is_reset)
        .map(|name| (name, value(name)));
    Restyle {
        settings: settings.collect(),
        logo: (target == "logo" || is_reset).then(PathBuf::new),
        gesture: None,
    }
}
