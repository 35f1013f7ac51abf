//! The host's side of the WIT.

pub use self::agent::diorama::plugin::{model as model_import, workbench};
pub use self::agent::exports::diorama::plugin::agent::{Sample, Task, Written};
pub use self::extension::diorama::plugin::own_data;
pub use self::extension::exports::diorama::plugin::extension::Contributions;
pub use self::model::diorama::plugin::{inference, server};
pub use self::shared::diorama::plugin::{chat, storage, types};
pub use self::surface::diorama::plugin::{lists, widgets};

mod shared {
    wasmtime::component::bindgen!({
        path: "../../wit",
        inline: "
            package diorama:host;
            world shared {
                import diorama:plugin/types@0.1.0;
                import diorama:plugin/storage@0.1.0;
                import diorama:plugin/chat@0.1.0;
            }
        ",
        world: "diorama:host/shared",
    });
}

pub mod wire {
    use super::{storage, types};

    diorama_tree::wire_conversions!();
}

pub mod surface {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "surface-plugin",
        imports: { "diorama:plugin/widgets": async },
        exports: { default: async },
        with: {
            "diorama:plugin/types": super::types,
            "diorama:plugin/storage": super::storage,
        },
    });
}

pub mod model {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "model-plugin",
        imports: { default: async | trappable },
        exports: { default: async },
        with: {
            "diorama:plugin/types": super::types,
            "diorama:plugin/own-data": super::own_data,
            "diorama:plugin/chat": super::chat,
            "diorama:plugin/inference.decoder": crate::model::SharedDecoder,
            "diorama:plugin/server.response": crate::server::SharedResponse,
        },
    });
}

pub mod agent {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "agent-plugin",
        imports: { default: async | trappable },
        exports: { default: async },
        with: {
            "diorama:plugin/types": super::types,
            "diorama:plugin/chat": super::chat,
            "diorama:plugin/own-data": super::own_data,
            "diorama:plugin/model.completion": crate::agent::Completion,
            "diorama:plugin/workbench.trial": crate::workbench::Trial,
        },
    });
}

pub mod extension {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "extension-plugin",
        exports: { default: async },
        with: { "diorama:plugin/types": super::types },
    });
}

pub mod tool {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "tool-plugin",
        exports: { default: async },
        with: {
            "diorama:plugin/types": super::types,
            "diorama:plugin/own-data": super::own_data,
        },
    });
}

pub mod painter {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "painter-plugin",
        exports: { default: async },
        with: {
            "diorama:plugin/types": super::types,
            "diorama:plugin/own-data": super::own_data,
        },
    });
}

pub mod nn {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "wasi:nn/ml",
        imports: {
            "wasi:nn/graph.load": async | trappable,
            "wasi:nn/inference.[method]graph-execution-context.compute": async | trappable,
            default: trappable,
        },
        with: {
            "wasi:nn/tensor.tensor": crate::wasi::nn::Tensor,
            "wasi:nn/graph.graph": crate::wasi::nn::Loaded,
            "wasi:nn/inference.graph-execution-context": crate::wasi::nn::Context,
            "wasi:nn/errors.error": crate::wasi::nn::Failure,
        },
    });
}
