//! How much a plugin may use. The defaults are in the built-in layer of the configuration.

use std::time::Duration;

use diorama_tree::{Fault, Node};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Limits {
    /// Linear memory of one instance, with its tensors and graphs. It does not cover the guest's
    /// stack of calls, which wasmtime holds to 512 KiB, or what ONNX Runtime needs to run a graph.
    pub memory_mib: u16,
    /// Entries of all the tables of one instance.
    pub table_elements: u32,
    /// Handles that a guest holds, and resources that the host keeps for it.
    pub handles: u32,
    /// What a guest hands to the host in one call or result, and the body of one request.
    pub transfer_mib: u16,
    pub tree_nodes: u32,
    pub tree_depth: u32,
    /// Output of one call. The rest is dropped.
    pub log_kib: u32,
    pub storage_mib: u16,
    /// For a surface's call, a widget's share of one event, and a hook.
    pub event_seconds: f32,
    /// For a tool, a command, a timer and a service.
    pub call_seconds: f32,
    /// For one call into a model plugin, which may be waiting for a server to begin.
    pub model_seconds: f32,
    /// An agent's own time in one build.
    pub build_seconds: f32,
}

/// No call may take longer than a day.
const MAX_SECONDS: f32 = 86_400.0;

pub(crate) fn bytes(mebibytes: u16) -> usize {
    usize::from(mebibytes) << 20
}

impl Limits {
    /// What is wrong with the limits, if anything.
    pub fn check(&self) -> Result<(), String> {
        let times = [
            self.event_seconds,
            self.call_seconds,
            self.model_seconds,
            self.build_seconds,
        ];
        if !times.iter().all(|it| *it > 0.0 && *it <= MAX_SECONDS) {
            Err(format!(
                "a time must be above 0 and at most {MAX_SECONDS} seconds"
            ))
        } else if self.tree_nodes as usize > Node::MAX_NODES
            || self.tree_depth as usize > Node::MAX_DEPTH
        {
            Err(format!(
                "the display draws at most {} nodes, {} deep",
                Node::MAX_NODES,
                Node::MAX_DEPTH
            ))
        } else {
            Ok(())
        }
    }

    pub(crate) fn event_time(&self) -> Duration {
        Duration::from_secs_f32(self.event_seconds)
    }

    pub(crate) fn call_time(&self) -> Duration {
        Duration::from_secs_f32(self.call_seconds)
    }

    pub(crate) fn check_tree(&self, tree: &Node) -> Result<(), Fault> {
        fn depth(node: &Node) -> u32 {
            node.children
                .iter()
                .map(|child| 1 + depth(child))
                .max()
                .unwrap_or(0)
        }
        let (nodes, deepest) = (self.tree_nodes, self.tree_depth);
        match tree.walk().count() <= nodes as usize && depth(tree) <= deepest {
            true => Ok(()),
            false => Err(Fault::new(format!(
                "the interface is over the limit of {nodes} elements, nested {deepest} deep"
            ))),
        }
    }
}
