//! Fills the runtime's wasi-nn backend from the inference crate.

use std::sync::Arc;

use diorama_inference::{Engine, Error, graph};
use diorama_runtime::{Element, Graph, Graphs, Tensor};

use crate::inference::Watch;

const ELEMENTS: [(Element, graph::Element); 7] = [
    (Element::Fp16, graph::Element::Float16),
    (Element::Fp32, graph::Element::Float32),
    (Element::Fp64, graph::Element::Float64),
    (Element::Bf16, graph::Element::Bfloat16),
    (Element::U8, graph::Element::Uint8),
    (Element::I32, graph::Element::Int32),
    (Element::I64, graph::Element::Int64),
];

pub struct OnnxGraphs {
    /// For the target `cpu`, and for `gpu`.
    pub engines: [Arc<Engine>; 2],
    pub watch: Watch,
}

/// Without the advice that is meant for a language model.
pub fn cause(error: Error) -> String {
    match error {
        Error::Run(cause) => cause,
        other => other.to_string(),
    }
}

impl Graphs for OnnxGraphs {
    fn prepare(&self, wants_gpu: bool) -> Result<(), String> {
        if wants_gpu {
            diorama_inference::wait_for_gpu();
        }
        self.engines[usize::from(wants_gpu)]
            .has_gpu(&self.watch)
            .map(drop)
            .map_err(cause)
    }

    fn is_busy(&self) -> bool {
        diorama_inference::is_gpu_busy()
    }

    fn load(&self, name: &str, onnx: Vec<u8>, wants_gpu: bool) -> Result<Arc<dyn Graph>, String> {
        let graph = graph::Graph::load(
            &self.engines[usize::from(wants_gpu)],
            name,
            onnx.into(),
            &self.watch,
        );
        Ok(Arc::new(Loaded(graph.map_err(cause)?)))
    }
}

struct Loaded(graph::Graph);

impl Graph for Loaded {
    fn run(&self, inputs: Vec<(String, Tensor)>) -> Result<Vec<(String, Tensor)>, String> {
        let lower = |(name, tensor): (String, Tensor)| {
            Some(graph::Tensor {
                name,
                shape: tensor.dimensions.iter().map(|it| *it as usize).collect(),
                element: ELEMENTS.iter().find(|it| it.0 == tensor.element)?.1,
                bytes: tensor.bytes,
            })
        };
        let lift = |graph::Tensor {
                        name,
                        shape,
                        element,
                        bytes,
                    }| {
            let known = ELEMENTS.iter().find(|it| it.1 == element);
            let (element, _) = *known.ok_or_else(|| {
                format!("the output `{name}` is of {element}, which wasi-nn lacks")
            })?;
            Ok((
                name,
                Tensor {
                    dimensions: shape.iter().map(|it| *it as u32).collect(),
                    element,
                    bytes,
                },
            ))
        };
        let outputs = self.0.run(inputs.into_iter().filter_map(lower).collect());
        outputs.map_err(cause)?.into_iter().map(lift).collect()
    }

    fn stop(&self) {
        self.0.stop();
    }
}
