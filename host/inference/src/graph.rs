//! Runs the ONNX graph of a plugin or a world.

use std::sync::Arc;

use ort::memory::Allocator;
use ort::session::{RunOptions, Session};
use ort::value::DynTensor;
pub use ort::value::TensorElementType as Element;

use parking_lot::Mutex;

use crate::error::At;
use crate::raw::{bytes, bytes_mut};
use crate::{Engine, Error, Monitor, Placed};

/// The largest tensor that is computed while a graph is loaded, where no other limit holds.
const MAX_FOLDED: usize = 16 << 20;

pub struct Tensor {
    pub name: String,
    pub shape: Vec<usize>,
    pub element: Element,
    /// Row by row, in this machine's byte order.
    pub bytes: Vec<u8>,
}

/// An input of a graph. An axis that may have any length has none.
pub struct Port {
    pub name: String,
    pub shape: Vec<Option<usize>>,
    pub element: Option<Element>,
}

pub struct Graph {
    pub inputs: Vec<Port>,
    session: Mutex<Placed<Session>>,
    options: RunOptions,
}

impl Graph {
    /// `name` is what the user is told runs there.
    pub fn load(
        engine: &Arc<Engine>,
        name: &str,
        onnx: Arc<[u8]>,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        // A graph can name files to read its weights from. It finds only an empty folder, and ONNX
        // Runtime refuses a path that leaves that.
        let session = engine.place(name, monitor, move |builder, gpu| {
            let empty = tempfile::tempdir().at(&std::env::temp_dir())?;
            // With the environment's allocators, the WebGPU provider gives wrong results.
            let is_bounded = if gpu.is_some() { "0" } else { "1" };
            Ok(builder
                .with_config_entry(
                    "session.model_external_initializers_file_folder_path",
                    empty.path().to_string_lossy(),
                )?
                .with_config_entry("session.load_model_format", "ONNX")?
                .with_config_entry("session.intra_op.allow_spinning", "0")?
                .with_config_entry("session.use_env_allocators", is_bounded)?
                .with_config_entry(
                    "optimization.constant_folding_max_output_size_in_bytes",
                    MAX_FOLDED.to_string(),
                )?
                .commit_from_memory(&onnx)?)
        })?;
        let inputs = session.inputs().iter().map(|it| Port {
            name: it.name().to_owned(),
            shape: Vec::from_iter(
                it.dtype()
                    .tensor_shape()
                    .into_iter()
                    .flat_map(|shape| shape.iter().map(|it| usize::try_from(*it).ok())),
            ),
            element: it.dtype().tensor_type(),
        });
        Ok(Self {
            inputs: inputs.collect(),
            session: Mutex::new(session),
            options: RunOptions::new()?,
        })
    }

    pub fn run(&self, inputs: Vec<Tensor>) -> Result<Vec<Tensor>, Error> {
        let mut values = Vec::new();
        for Tensor {
            name,
            shape,
            element,
            bytes,
        } in inputs
        {
            let size = shape
                .iter()
                .try_fold(element.byte_size(1).unwrap_or(0), |size, it| {
                    size.checked_mul(*it)
                });
            if size != Some(bytes.len()) {
                return Err(Error::Run(format!(
                    "`{name}` has {} bytes, which is no {element} tensor of the shape {shape:?}",
                    bytes.len()
                )));
            }
            let mut value = DynTensor::new(&Allocator::default(), element, shape)?.into_dyn();
            bytes_mut(&mut value)?.copy_from_slice(&bytes);
            values.push((name, value));
        }
        let read = |(name, value): (&str, ort::value::DynValue)| {
            let element = value
                .dtype()
                .tensor_type()
                .ok_or_else(|| Error::Run(format!("the output `{name}` is no tensor")))?;
            let shape: Vec<_> = value.shape().iter().map(|it| *it as usize).collect();
            let bytes = bytes(&value)?.to_vec();
            Ok(Tensor {
                name: name.to_owned(),
                shape,
                element,
                bytes,
            })
        };
        self.session.lock().run(|session| {
            let inputs: Vec<_> = values
                .iter()
                .map(|(name, value)| (name.as_str(), value))
                .collect();
            session
                .run_with_options(inputs, &self.options)?
                .into_iter()
                .map(read)
                .collect()
        })
    }

    /// Ends the run that is under way, and any later one.
    pub fn stop(&self) {
        let _ = self.options.terminate();
    }
}
