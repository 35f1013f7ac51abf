//! Runs a plugin's own ONNX graph.

use std::sync::{Mutex, PoisonError};

use ort::environment::Environment;
use ort::memory::Allocator;
use ort::session::{RunOptions, Session};
use ort::value::DynTensor;
pub use ort::value::TensorElementType as Element;

use crate::Error;
use crate::error::At;
use crate::raw::{bytes, bytes_mut};

pub struct Tensor {
    pub name: String,
    pub shape: Vec<usize>,
    pub element: Element,
    /// Row by row, in this machine's byte order.
    pub bytes: Vec<u8>,
}

pub struct Graph {
    session: Mutex<Session>,
    options: RunOptions,
}

impl Graph {
    pub fn load(environment: &Environment, onnx: &[u8]) -> Result<Self, Error> {
        // A graph can name files to read its weights from. It finds only an empty folder, and ONNX
        // Runtime refuses a path that leaves that.
        let empty = tempfile::tempdir().at(&std::env::temp_dir())?;
        let session = Session::builder(environment)?
            .with_log_level(ort::logging::LogLevel::Fatal)?
            .with_config_entry(
                "session.model_external_initializers_file_folder_path",
                empty.path().to_string_lossy(),
            )?
            .with_config_entry("session.load_model_format", "ONNX")?
            .with_config_entry("session.intra_op.allow_spinning", "0")?
            .commit_from_memory(onnx)?;
        Ok(Self {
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
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let outputs = session.run_with_options(values, &self.options)?;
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
        outputs.into_iter().map(read).collect()
    }

    /// Ends the run that is under way, and any later one.
    pub fn stop(&self) {
        let _ = self.options.terminate();
    }
}
