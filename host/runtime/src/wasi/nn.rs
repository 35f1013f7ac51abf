//! wasi-nn, on the host's own ONNX backend. Its time counts against the plugin's limit, and its
//! tensors and graphs against the plugin's memory.

use std::sync::Arc;

use wasmtime::component::Resource;

use crate::bindings::nn::wasi::nn::errors::{self, ErrorCode};
use crate::bindings::nn::wasi::nn::graph::{self, ExecutionTarget, GraphEncoding};
pub use crate::bindings::nn::wasi::nn::tensor::TensorType as Element;
use crate::bindings::nn::wasi::nn::{inference, tensor};
use crate::sandbox::Sandbox;

pub struct Tensor {
    pub dimensions: Vec<u32>,
    pub element: Element,
    /// Row by row, and little-endian.
    pub bytes: Vec<u8>,
}

/// The backend. Calls block.
pub trait Graphs: Send + Sync {
    /// Readies the backend, which may mean fetching it. That time is not the plugin's.
    fn prepare(&self, wants_gpu: bool) -> Result<(), String>;
    /// Whether another model has the GPU. `prepare` then waits for it.
    fn is_busy(&self) -> bool;
    /// For the plugin `name`. If it `wants_gpu`, the user's choice of device decides.
    fn load(&self, name: &str, onnx: Vec<u8>, wants_gpu: bool) -> Result<Arc<dyn Graph>, String>;
}

pub trait Graph: Send + Sync {
    fn run(&self, inputs: Vec<(String, Tensor)>) -> Result<Vec<(String, Tensor)>, String>;
    /// Ends the run that is under way, and any later one.
    fn stop(&self);
}

/// A graph, and the bytes that it was charged as.
pub struct Loaded(Arc<dyn Graph>, usize);
pub struct Context(Arc<dyn Graph>);
pub struct Failure(ErrorCode, String);

type Answer<T> = wasmtime::Result<Result<T, Resource<Failure>>>;

/// Stops a run whose caller has been stopped.
struct Running(Option<Arc<dyn Graph>>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.take().inspect(|graph| graph.stop());
    }
}

impl Sandbox {
    fn fail<T>(&mut self, code: ErrorCode, why: impl Into<String>) -> Answer<T> {
        Ok(Err(self.table.push(Failure(code, why.into()))?))
    }

    fn hold(&mut self, tensor: Tensor) -> wasmtime::Result<Resource<Tensor>> {
        self.cap.charge(tensor.size())?;
        Ok(self.table.push(tensor)?)
    }

    fn release(&mut self, tensor: Resource<Tensor>) -> wasmtime::Result<Tensor> {
        let tensor = self.table.delete(tensor)?;
        self.cap.refund(tensor.size());
        Ok(tensor)
    }
}

impl Tensor {
    fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.dimensions[..])
    }
}

impl graph::Host for Sandbox {
    async fn load(
        &mut self,
        parts: Vec<Vec<u8>>,
        encoding: GraphEncoding,
        target: ExecutionTarget,
    ) -> Answer<Resource<Loaded>> {
        let (Ok([onnx]), GraphEncoding::Onnx | GraphEncoding::Autodetect) =
            (<[_; 1]>::try_from(parts), encoding)
        else {
            return self.fail(
                ErrorCode::InvalidEncoding,
                "a graph must be one whole ONNX file",
            );
        };
        if target == ExecutionTarget::Tpu {
            return self.fail(
                ErrorCode::UnsupportedOperation,
                "graphs run on the targets `cpu` and `gpu`",
            );
        }
        let (graphs, size) = (Arc::clone(&self.plugin.runtime.graphs), onnx.len());
        let (prepared, wants_gpu) = (Arc::clone(&graphs), target == ExecutionTarget::Gpu);
        self.wants_gpu |= wants_gpu;
        let name = if self.is_painter {
            "painter"
        } else {
            self.plugin.name()
        }
        .to_owned();
        let loaded = match self.blocking(move || prepared.prepare(wants_gpu)).await? {
            Ok(()) => {
                tokio::task::spawn_blocking(move || graphs.load(&name, onnx, wants_gpu)).await?
            }
            Err(why) => return self.fail(ErrorCode::RuntimeError, why),
        };
        match loaded {
            Ok(graph) => {
                self.cap.charge(size)?;
                Ok(Ok(self.table.push(Loaded(graph, size))?))
            }
            Err(why) => self.fail(ErrorCode::InvalidArgument, why),
        }
    }

    fn load_by_name(&mut self, _: String) -> Answer<Resource<Loaded>> {
        self.fail(
            ErrorCode::NotFound,
            "the host names no graphs; give the bytes of one to `load`",
        )
    }
}

impl graph::HostGraph for Sandbox {
    fn init_execution_context(&mut self, graph: Resource<Loaded>) -> Answer<Resource<Context>> {
        let graph = Arc::clone(&self.table.get(&graph)?.0);
        Ok(Ok(self.table.push(Context(graph))?))
    }

    fn drop(&mut self, graph: Resource<Loaded>) -> wasmtime::Result<()> {
        let Loaded(graph, size) = self.table.delete(graph)?;
        // One that a context still holds stays charged.
        if Arc::strong_count(&graph) == 1 {
            self.cap.refund(size);
        }
        Ok(())
    }
}

impl inference::Host for Sandbox {}

impl inference::HostGraphExecutionContext for Sandbox {
    async fn compute(
        &mut self,
        context: Resource<Context>,
        inputs: Vec<(String, Resource<Tensor>)>,
    ) -> Answer<Vec<(String, Resource<Tensor>)>> {
        let inputs = inputs
            .into_iter()
            .map(|(name, tensor)| Ok((name, self.release(tensor)?)));
        let inputs = inputs.collect::<wasmtime::Result<_>>()?;
        let graph = Arc::clone(&self.table.get(&context)?.0);
        let graphs = Arc::clone(&self.plugin.runtime.graphs);
        if self.wants_gpu && graphs.is_busy() {
            let _ = self.blocking(move || graphs.prepare(true)).await?;
        }
        let mut running = Running(Some(Arc::clone(&graph)));
        let outputs = tokio::task::spawn_blocking(move || graph.run(inputs)).await?;
        running.0 = None;
        match outputs {
            Ok(outputs) => outputs
                .into_iter()
                .map(|(name, tensor)| Ok((name, self.hold(tensor)?)))
                .collect::<wasmtime::Result<_>>()
                .map(Ok),
            Err(why) => self.fail(ErrorCode::RuntimeError, why),
        }
    }

    fn drop(&mut self, context: Resource<Context>) -> wasmtime::Result<()> {
        Ok(self.table.delete(context).map(drop)?)
    }
}

impl tensor::Host for Sandbox {}

impl tensor::HostTensor for Sandbox {
    fn new(
        &mut self,
        dimensions: Vec<u32>,
        element: Element,
        bytes: Vec<u8>,
    ) -> wasmtime::Result<Resource<Tensor>> {
        self.hold(Tensor {
            dimensions,
            element,
            bytes,
        })
    }

    fn dimensions(&mut self, tensor: Resource<Tensor>) -> wasmtime::Result<Vec<u32>> {
        Ok(self.table.get(&tensor)?.dimensions.clone())
    }

    fn ty(&mut self, tensor: Resource<Tensor>) -> wasmtime::Result<Element> {
        Ok(self.table.get(&tensor)?.element)
    }

    fn data(&mut self, tensor: Resource<Tensor>) -> wasmtime::Result<Vec<u8>> {
        Ok(self.table.get(&tensor)?.bytes.clone())
    }

    fn drop(&mut self, tensor: Resource<Tensor>) -> wasmtime::Result<()> {
        self.release(tensor).map(drop)
    }
}

impl errors::Host for Sandbox {}

impl errors::HostError for Sandbox {
    fn code(&mut self, failure: Resource<Failure>) -> wasmtime::Result<ErrorCode> {
        Ok(self.table.get(&failure)?.0)
    }

    fn data(&mut self, failure: Resource<Failure>) -> wasmtime::Result<String> {
        Ok(self.table.get(&failure)?.1.clone())
    }

    fn drop(&mut self, failure: Resource<Failure>) -> wasmtime::Result<()> {
        Ok(self.table.delete(failure).map(drop)?)
    }
}
