//! An ONNX graph, run through wasi-nn.

use diorama_sdk::nn::graph::{self, ExecutionTarget, GraphEncoding};
use diorama_sdk::nn::inference::GraphExecutionContext;
use diorama_sdk::nn::tensor::{Tensor, TensorType};

pub struct Network(GraphExecutionContext);

impl Network {
    pub fn load(onnx: &[u8]) -> Result<Self, String> {
        let graph = graph::load(&[onnx.to_vec()], GraphEncoding::Onnx, ExecutionTarget::Gpu);
        let context = graph.and_then(|it| it.init_execution_context());
        context.map(Self).map_err(|error| error.data())
    }

    /// The bytes of the `wanted` outputs.
    pub fn run<const N: usize, const M: usize>(
        &self,
        inputs: [(&str, Tensor); N],
        wanted: [&str; M],
    ) -> Result<[Vec<u8>; M], String> {
        let inputs = inputs.map(|(name, tensor)| (name.to_owned(), tensor));
        let outputs = self
            .0
            .compute(inputs.into())
            .map_err(|error| error.data())?;
        let find = |name| outputs.iter().find(|it| it.0 == name).map(|it| it.1.data());
        Ok(wanted.map(|name| find(name).unwrap_or_default()))
    }
}

pub fn floats(shape: &[usize], values: impl Iterator<Item = f32>) -> Tensor {
    let shape: Vec<_> = shape.iter().map(|it| *it as u32).collect();
    let bytes: Vec<_> = values.map(f32::to_le_bytes).collect();
    Tensor::new(&shape, TensorType::Fp32, bytes.as_flattened())
}
