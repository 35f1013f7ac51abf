//! Bindings for writing Diorama plugins in Rust: one module for each kind of plugin, with a trait
//! to implement and an `export!` macro. Enable only the features that you use: with link-time
//! optimisation, the imports of every enabled one end up in the component.

pub mod units;
#[cfg(feature = "surface")]
pub mod widget;

pub use diorama_tree as tree;
pub use serde_json;
pub use shared::diorama::plugin::{chat, own_data, storage, types};

mod shared {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "
            package diorama:sdk;
            world shared {
                import diorama:plugin/types@0.1.0;
                import diorama:plugin/storage@0.1.0;
                import diorama:plugin/chat@0.1.0;
                import diorama:plugin/own-data@0.1.0;
            }
        ",
        world: "diorama:sdk/shared",
        generate_all,
        generate_unused_types: true,
    });
}

impl chat::Speaker {
    /// The name that chat templates and servers have for the speaker.
    pub fn role(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// Conversions between [`tree`] types and the flat records of the WIT.
pub mod wire {
    use crate::{storage, types};

    diorama_tree::wire_conversions!();
}

/// Surfaces run programs.
#[cfg(feature = "surface")]
pub mod surface {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "surface-plugin",
        pub_export_macro: true,
        export_macro_name: "export_surface",
        default_bindings_module: "diorama_sdk::surface",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/storage@0.1.0": crate::storage,
        },
    });
    pub use diorama::plugin::{lists, widgets};
    pub use exports::diorama::plugin::surface::{Guest, Moment, Outcome, Variable};
}

/// Models continue conversations.
#[cfg(feature = "model")]
pub mod model {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "model-plugin",
        pub_export_macro: true,
        export_macro_name: "export_model",
        default_bindings_module: "diorama_sdk::model",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/chat@0.1.0": crate::chat,
            "diorama:plugin/own-data@0.1.0": crate::own_data,
        },
    });
    pub use diorama::plugin::{inference, server};
    pub use exports::diorama::plugin::model::{Completion, Guest, GuestCompletion};
}

/// Agents write programs.
#[cfg(feature = "agent")]
pub mod agent {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "agent-plugin",
        pub_export_macro: true,
        export_macro_name: "export_agent",
        default_bindings_module: "diorama_sdk::agent",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/chat@0.1.0": crate::chat,
            "diorama:plugin/own-data@0.1.0": crate::own_data,
        },
    });
    pub use diorama::plugin::{model, workbench};
    pub use exports::diorama::plugin::agent::{Guest, Sample, Task, Written};
}

/// Tools reach outside a world.
#[cfg(feature = "tool")]
pub mod tool {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "tool-plugin",
        pub_export_macro: true,
        export_macro_name: "export_tool",
        default_bindings_module: "diorama_sdk::tool",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/own-data@0.1.0": crate::own_data,
        },
    });
    pub use exports::diorama::plugin::tool::{Description, Effect, Guest};
}

/// Extensions add commands, hooks, timers and skills.
#[cfg(feature = "extension")]
pub mod extension {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "extension-plugin",
        pub_export_macro: true,
        export_macro_name: "export_extension",
        default_bindings_module: "diorama_sdk::extension",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/own-data@0.1.0": crate::own_data,
        },
    });
    pub use exports::diorama::plugin::extension::{
        Answer, Command, Contributions, Guest, Hook, Timer, Verdict,
    };
}

/// wasi-nn, with which any kind of plugin runs ONNX graphs of its own.
#[cfg(feature = "nn")]
pub mod nn {
    wit_bindgen::generate!({ path: "../../wit", world: "wasi:nn/ml", generate_all });
    pub use wasi::nn::{errors, graph, inference, tensor};
}

/// Painters draw frames.
#[cfg(feature = "painter")]
pub mod painter {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "painter-plugin",
        pub_export_macro: true,
        export_macro_name: "export_painter",
        default_bindings_module: "diorama_sdk::painter",
        with: {
            "diorama:plugin/types@0.1.0": crate::types,
            "diorama:plugin/own-data@0.1.0": crate::own_data,
        },
    });
    pub use exports::diorama::plugin::painter::{Guest, Layer, Look, Patch, Scene};
}
