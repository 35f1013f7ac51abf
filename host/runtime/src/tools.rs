//! Calls a component as a set of tools: those that it describes, and any function that it exports.

use diorama_tree::{Fault, Value};
use serde_json::{Map, Value as Json, json};
use wasmtime::component::types::{ComponentFunc, ComponentItem};
use wasmtime::component::{ComponentExportIndex, ResourceAny, Type, Val};

use crate::bindings::tool::ToolPlugin;
use crate::bindings::tool::exports::diorama::plugin::tool::Effect;
use crate::bindings::wire::Wire;
use crate::instance::Instance;
use crate::sandbox::Sandbox;
use crate::{Error, Plugin, json};

#[derive(Clone, Debug)]
pub struct Tool {
    /// For a function in an interface, `INTERFACE#NAME`.
    pub name: String,
    pub summary: String,
    /// A JSON Schema of the object of its arguments.
    pub parameters: Json,
    /// A JSON Schema, if the type of its result is known.
    pub result: Option<Json>,
    /// `read-only`, `reversible` or `irreversible`.
    pub effect: &'static str,
    /// Whether it is a function of `diorama:plugin` or of a language's runtime, and no tool to offer.
    pub is_plumbing: bool,
    export: Option<(ComponentExportIndex, ComponentFunc)>,
}

impl Tool {
    pub fn parameter_names(&self) -> Vec<&str> {
        let properties = self.parameters["properties"].as_object();
        properties
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
            .collect()
    }

    /// Arguments by name, from an object of them or an array in the order of the parameters.
    pub fn named(&self, arguments: Json) -> Result<Json, Error> {
        let names = self.parameter_names();
        let is_whole = |only: &Json| {
            self.export.is_none()
                && only
                    .as_object()
                    .is_some_and(|it| it.keys().all(|key| names.contains(&key.as_str())))
        };
        match arguments {
            Json::Array(mut items) if items.len() == 1 && is_whole(&items[0]) => {
                Ok(items.remove(0))
            }
            Json::Array(items) if items.len() <= names.len() => {
                Ok(names.into_iter().zip(items).collect())
            }
            Json::Object(_) => Ok(arguments),
            _ => Err(Fault::new(format!(
                "{} takes an array of {} arguments: [{}]",
                self.name,
                names.len(),
                names.join(", ")
            ))
            .into()),
        }
    }
}

struct Resident {
    instance: Instance,
    guest: Option<ToolPlugin>,
    /// The resources that it has returned. Their places are the handles in JSON.
    handles: Vec<ResourceAny>,
}

/// A component, and an instance of it that is kept while its calls end well.
pub struct Tools {
    plugin: Plugin,
    resident: Option<Resident>,
}

impl Tools {
    pub fn new(plugin: Plugin) -> Self {
        Self {
            plugin,
            resident: None,
        }
    }

    async fn take(&mut self) -> Result<Resident, Error> {
        if let Some(resident) = self.resident.take().filter(|it| it.instance.stands()) {
            return Ok(resident);
        }
        let plugin = &self.plugin;
        // The box keeps the rare start out of the future of every call.
        let starting = Instance::start(
            Sandbox::new(plugin, false, None),
            plugin.setup.limits.call_time(),
        );
        let mut instance = Box::pin(starting).await?;
        let guest = plugin
            .shape()
            .is("tool")
            .then(|| ToolPlugin::new(&mut instance.store, &instance.exports));
        Ok(Resident {
            guest: guest.transpose().map_err(|cause| plugin.unfit(cause))?,
            instance,
            handles: Vec::new(),
        })
    }

    /// The described tools, then the exported functions. Only the first kind needs the plugin to run.
    pub async fn list(&mut self) -> Result<Vec<Tool>, Error> {
        let mut tools = Vec::new();
        if self.plugin.shape().is("tool") {
            let mut resident = self.take().await?;
            if let Resident {
                instance,
                guest: Some(guest),
                ..
            } = &mut resident
            {
                let limit = instance.limit(self.plugin.setup.limits.call_time());
                for it in limit
                    .on(guest
                        .diorama_plugin_tool()
                        .call_describe(&mut instance.store))
                    .await?
                {
                    let unfit = |error| {
                        Fault::new(format!(
                            "the parameters of the tool {} are not JSON: {error}",
                            it.name
                        ))
                    };
                    tools.push(Tool {
                        parameters: it.parameters.parse().map_err(unfit)?,
                        name: it.name,
                        summary: it.summary,
                        result: None,
                        effect: match it.effect {
                            Effect::ReadOnly => "read-only",
                            Effect::Reversible => "reversible",
                            Effect::Irreversible => "irreversible",
                        },
                        is_plumbing: false,
                        export: None,
                    });
                }
            }
            self.resident = Some(resident);
        }
        tools.extend(self.exports());
        Ok(tools)
    }

    fn exports(&self) -> Vec<Tool> {
        let (component, shape) = (&self.plugin.compiled.component, self.plugin.shape());
        let function = |within: Option<&str>, name: &str| {
            let parent = within.and_then(|it| component.get_export_index(None, it));
            let (ComponentItem::ComponentFunc(ty), index) =
                component.get_export(parent.as_ref(), name)?
            else {
                return None;
            };
            Some(Tool {
                name: within.map_or(name.to_owned(), |it| format!("{it}#{name}")),
                summary: String::new(),
                parameters: json::schema::object(ty.params()),
                result: ty.results().next().as_ref().map(json::schema::of),
                // Nothing says what it does.
                effect: "irreversible",
                is_plumbing: within
                    .is_some_and(|it| it == "exports" || it.starts_with("diorama:plugin/")),
                export: Some((index, ty.clone())),
            })
        };
        let ty = component.component_type();
        let bare = ty
            .exports(component.engine())
            .filter_map(|(name, _)| function(None, name));
        let within = shape.exports.iter().flat_map(|it| {
            it.functions
                .iter()
                .filter_map(|name| function(Some(&it.name), name))
        });
        bare.chain(within).collect()
    }

    /// The tool that a name stands for. The interface, or its version, may be left out if that is clear.
    pub fn find<'a>(tools: &'a [Tool], name: &str) -> Result<&'a Tool, Error> {
        let is_meant = |tool: &&Tool| {
            let (interface, function) = tool.name.split_once('#').unwrap_or_default();
            let path = interface.split('@').next().unwrap_or_default();
            let short = path.rsplit('/').next().unwrap_or_default();
            function == name
                || [interface, path, short].iter().any(|start| {
                    name.strip_prefix(start)
                        .and_then(|rest| rest.strip_prefix(['#', '.']))
                        == Some(function)
                })
        };
        let names = |tools: &[&Tool]| {
            tools
                .iter()
                .map(|it| it.name.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut meant: Vec<_> = tools.iter().filter(|it| it.name == name).take(1).collect();
        if meant.is_empty() {
            meant = tools.iter().filter(is_meant).collect();
        }
        if meant.iter().any(|it| !it.is_plumbing) {
            meant.retain(|it| !it.is_plumbing);
        }
        Err(Fault::new(match meant[..] {
            [tool] => return Ok(tool),
            [] => {
                let offered: Vec<_> = tools.iter().filter(|it| !it.is_plumbing).collect();
                format!(
                    "there is no function `{name}`; the tools are [{}]",
                    names(&offered)
                )
            }
            _ => format!(
                "several functions are named `{name}`; use one of {}",
                names(&meant)
            ),
        })
        .into())
    }

    /// Calls a described tool. `arguments` is a map.
    pub async fn call_described(&mut self, name: &str, arguments: &Value) -> Result<Value, Error> {
        let mut resident = self.take().await?;
        let Resident {
            instance,
            guest: Some(guest),
            ..
        } = &mut resident
        else {
            return self.plugin.require("tool").map(|()| Value::None);
        };
        let (limit, arguments) = (
            instance.limit(self.plugin.setup.limits.call_time()),
            arguments.lower(),
        );
        let result = limit
            .on(guest
                .diorama_plugin_tool()
                .call_call(&mut instance.store, name, &arguments))
            .await?;
        self.resident = Some(resident);
        Ok(Value::lift(result.map_err(Fault::from)?)?)
    }

    /// `arguments` is an object. The `err` of a function that returns a `result` is a fault.
    pub async fn call(&mut self, tool: &Tool, arguments: &Json) -> Result<Json, Error> {
        let Some((index, ty)) = &tool.export else {
            let mut required = tool.parameters["required"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Json::as_str);
            if let Some(name) = required.find(|name| arguments.get(name).is_none()) {
                return Err(
                    Fault::new(format!("{} needs the argument `{name}`", tool.name)).into(),
                );
            }
            return Ok(self
                .call_described(&tool.name, &Value::from_json(arguments))
                .await?
                .to_json(usize::MAX));
        };
        let mut resident = self.take().await?;
        let Resident {
            instance, handles, ..
        } = &mut resident;
        let arguments = json::read::fields(ty.params(), arguments, handles)
            .map_err(|why| Fault::new(format!("{}: {why}", tool.name)))?;
        let arguments: Vec<_> = arguments.into_iter().map(|(_, value)| value).collect();
        let mut results = vec![Val::Bool(false); ty.results().len()];
        let function = instance.exports.get_func(&mut instance.store, index);
        let function =
            function.ok_or_else(|| Fault::new(format!("{} is another plugin's", tool.name)))?;
        let limit = instance.limit(self.plugin.setup.limits.call_time());
        limit
            .on(function.call_async(&mut instance.store, &arguments, &mut results))
            .await?;
        let result = results
            .first()
            .map_or(json!(null), |it| json::write::value(it, handles));
        self.resident = Some(resident);
        match (ty.results().next(), result.get("err")) {
            (Some(Type::Result(_)), Some(error)) => {
                Err(Fault::new(format!("{} returned the error {error}", tool.name)).into())
            }
            _ => Ok(result),
        }
    }
}
