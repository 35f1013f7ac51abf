//! The built-in fonts, and installed ones that a world's style names.

use std::sync::{Arc, OnceLock};

use egui::{Context, FontData, FontDefinitions, FontFamily, Id};
use fontdb::{Database, Family, Query, Weight};

pub const STRONG: &str = "strong";

/// What `serif` stands for, where the system does not say.
const SERIFS: [&str; 5] = [
    "Georgia",
    "Noto Serif",
    "Liberation Serif",
    "DejaVu Serif",
    "Times New Roman",
];

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let inter = [
        include_bytes!("../../fonts/Inter-Regular.otf"),
        &include_bytes!("../../fonts/Inter-SemiBold.otf")[..],
    ];
    let families = [FontFamily::Proportional, FontFamily::Name(STRONG.into())];
    add(
        &mut fonts,
        &families,
        &inter.map(|bytes| Arc::new(FontData::from_static(bytes))),
    );
    context.set_fonts(fonts);
}

/// Puts each face first in its family, ahead of the fonts for ordinary text.
fn add(fonts: &mut FontDefinitions, families: &[FontFamily; 2], faces: &[Arc<FontData>; 2]) {
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, face) in families.iter().zip(faces) {
        let name = format!("face of {family}");
        fonts.font_data.insert(name.clone(), Arc::clone(face));
        fonts
            .families
            .insert(family.clone(), [&[name], &fallbacks[..]].concat());
    }
}

pub enum Families {
    Loading,
    Missing,
    /// Regular and strong.
    Ready([FontFamily; 2]),
}

type Search = Arc<OnceLock<Option<[Arc<FontData>; 2]>>>;

pub fn families(context: &Context, name: &str, waits: bool) -> Families {
    let families = match name.to_lowercase().as_str() {
        "sans" | "inter" => [FontFamily::Proportional, FontFamily::Name(STRONG.into())],
        "mono" | "monospace" => [FontFamily::Monospace, FontFamily::Monospace],
        name => {
            ["regular", "bold"].map(|weight| FontFamily::Name(format!("{name} {weight}").into()))
        }
    };
    if context.fonts(|fonts| fonts.definitions().families.contains_key(&families[0])) {
        return Families::Ready(families);
    }
    let start = || {
        let search = Search::default();
        let (result, context, name) = (Arc::clone(&search), context.clone(), name.to_owned());
        std::thread::spawn(move || {
            result.get_or_init(|| find(&name));
            context.request_repaint();
        });
        search
    };
    let search = context.data_mut(|data| {
        data.get_temp_mut_or_insert_with(Id::unique(("font", name)), start)
            .clone()
    });
    match if waits {
        Some(search.wait())
    } else {
        search.get()
    } {
        Some(None) => return Families::Missing,
        Some(Some(faces)) => {
            let mut fonts = context.fonts(|fonts| fonts.definitions().clone());
            add(&mut fonts, &families, faces);
            context.set_fonts(fonts);
            context.request_repaint();
        }
        None => {}
    }
    Families::Loading
}

fn find(name: &str) -> Option<[Arc<FontData>; 2]> {
    let mut installed = Database::new();
    installed.load_system_fonts();
    let names = installed
        .faces()
        .flat_map(|face| &face.families)
        .map(|(it, _)| it);
    let mut families: Vec<_> = names
        .filter(|it| it.eq_ignore_ascii_case(name))
        .map(|it| Family::Name(it))
        .take(1)
        .collect();
    if name.eq_ignore_ascii_case("serif") {
        families.extend([Family::Serif].into_iter().chain(SERIFS.map(Family::Name)));
    }
    let face = |weight| {
        let id = installed.query(&Query {
            families: &families,
            weight,
            ..Query::default()
        })?;
        installed.with_face_data(id, |bytes, index| {
            Arc::new(FontData::from_blob(Arc::new(bytes.to_vec()), index))
        })
    };
    Some([face(Weight::NORMAL)?, face(Weight::BOLD)?])
}
