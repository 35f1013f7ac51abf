//! What a component imports and exports, and which versions of an interface fit each other.

use semver::Version;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, ResourceType};

/// The packages that the host provides, each at a version that it is compatible with.
const PROVIDED: &[&str] = &[
    "diorama:plugin@0.1.0",
    "wasi:cli@0.2.0",
    "wasi:clocks@0.2.0",
    "wasi:filesystem@0.2.0",
    "wasi:http@0.2.0",
    "wasi:io@0.2.0",
    "wasi:nn@0.2.0-rc-2024-10-28",
    "wasi:random@0.2.0",
    "wasi:sockets@0.2.0",
];

const OURS: &str = "diorama:plugin/";

#[derive(Clone, Debug)]
pub struct Interface {
    /// With its version, as in `acme:units/convert@1.2.0`.
    pub name: String,
    pub functions: Vec<String>,
    /// Those that it defines, and does not take from another interface.
    pub(crate) resources: Vec<String>,
}

fn split(name: &str) -> (&str, Option<Version>) {
    name.split_once('@')
        .map_or((name, None), |(path, version)| (path, version.parse().ok()))
}

/// The component model's rule: the first part of a version that is not zero must be the same.
fn are_compatible(a: Option<Version>, b: Option<Version>) -> bool {
    let track = |version: Version| match version {
        Version {
            major: 0, minor: 0, ..
        } => version,
        _ if !version.pre.is_empty() => version,
        Version {
            major: 0, minor, ..
        } => Version::new(0, minor, 0),
        Version { major, .. } => Version::new(major, 0, 0),
    };
    a.map(track) == b.map(track)
}

impl Interface {
    /// The name without its version.
    pub fn path(&self) -> &str {
        split(&self.name).0
    }

    /// Whether this export can stand for the import `wanted`.
    pub fn serves(&self, wanted: &Self) -> bool {
        self.path() == wanted.path()
            && are_compatible(split(&self.name).1, split(&wanted.name).1)
            && wanted
                .functions
                .iter()
                .all(|it| self.functions.contains(it))
    }

    /// The host's own version of the package that this belongs to.
    fn provided(&self) -> Option<&'static str> {
        let package = self.name.split('/').next();
        PROVIDED
            .iter()
            .copied()
            .find(|it| Some(split(it).0) == package)
    }
}

/// Interfaces that hold only types are left out.
#[derive(Debug)]
pub struct Shape {
    pub imports: Vec<Interface>,
    pub exports: Vec<Interface>,
    /// Whether it exports functions outside any interface.
    has_functions: bool,
}

impl Shape {
    pub(crate) fn of(component: &Component) -> Self {
        let (engine, ty) = (component.engine(), component.component_type());
        let mut seen: Vec<ResourceType> = Vec::new();
        let mut read = |name: &str, item: ComponentItem| {
            let ComponentItem::ComponentInstance(instance) = item else {
                return None;
            };
            let (mut functions, mut resources) = (Vec::new(), Vec::new());
            for (name, export) in instance.exports(engine) {
                match export.ty {
                    ComponentItem::ComponentFunc(_) => functions.push(name.to_owned()),
                    ComponentItem::Resource(it) if !seen.contains(&it) => {
                        seen.push(it);
                        resources.push(name.to_owned());
                    }
                    _ => {}
                }
            }
            (functions.len() + resources.len() > 0).then(|| Interface {
                name: name.to_owned(),
                functions,
                resources,
            })
        };
        Self {
            imports: ty
                .imports(engine)
                .filter_map(|(name, it)| read(name, it.ty))
                .collect(),
            exports: ty
                .exports(engine)
                .filter_map(|(name, it)| read(name, it.ty))
                .collect(),
            has_functions: ty
                .exports(engine)
                .any(|(_, it)| matches!(it.ty, ComponentItem::ComponentFunc(_))),
        }
    }

    /// The imports that another plugin must provide.
    pub fn needs(&self) -> impl Iterator<Item = &Interface> {
        self.imports.iter().filter(|it| it.provided().is_none())
    }

    /// The exports that other plugins may import. The start-up code of Python components is none.
    pub fn services(&self) -> impl Iterator<Item = &Interface> {
        self.exports
            .iter()
            .filter(|it| it.provided().is_none() && it.name != "exports")
    }

    /// Whether it exports this interface of `diorama:plugin`, such as `surface`.
    pub fn is(&self, kind: &str) -> bool {
        self.exports
            .iter()
            .any(|it| it.path().strip_prefix(OURS) == Some(kind))
    }

    pub fn kinds(&self) -> Vec<&str> {
        let mut kinds: Vec<_> = self
            .exports
            .iter()
            .filter_map(|it| it.path().strip_prefix(OURS))
            .collect();
        kinds.extend(self.services().next().map(|_| "service"));
        kinds.extend((self.has_functions || kinds.is_empty()).then_some("functions"));
        kinds
    }

    /// Says which of the host's interfaces it wants at a version that the host does not have.
    pub(crate) fn mismatch(&self) -> Option<String> {
        let ours = self.exports.iter().filter(|it| it.name.starts_with(OURS));
        self.imports.iter().chain(ours).find_map(|it| {
            let provided = it.provided()?;
            (!are_compatible(split(&it.name).1, split(provided).1)).then(|| {
                format!(
                    "it was built for {}, and this Diorama has what is compatible with {provided}",
                    it.name
                )
            })
        })
    }
}
