//! Writes an ONNX graph whose weights stream to a file beside it.
//!
//! The messages are those parts of `onnx.proto` that an import uses, with its field numbers.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use prost::Message;

use super::GRAPH_FILE;
use crate::error::{At, Error};

const WEIGHTS_FILE: &str = "weights.bin";

/// Weights start on a boundary at which every system can map a file.
const ALIGNMENT: u64 = 1 << 16;

pub const MICROSOFT: &str = "com.microsoft";

#[derive(Clone, Copy)]
pub enum Element {
    Float = 1,
    Byte = 2,
    Int = 6,
    Long = 7,
    Half = 10,
}

#[derive(Message)]
struct Model {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: Graph,
    #[prost(message, repeated, tag = "8")]
    operator_sets: Vec<OperatorSet>,
}

#[derive(Message)]
struct OperatorSet {
    #[prost(string, required, tag = "1")]
    domain: String,
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Message)]
struct Graph {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<Node>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    initializers: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    inputs: Vec<Port>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<Port>,
}

#[derive(Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    outputs: Vec<String>,
    #[prost(string, tag = "4")]
    operator: String,
    #[prost(message, repeated, tag = "5")]
    attributes: Vec<Attribute>,
    #[prost(string, tag = "7")]
    domain: String,
}

#[derive(Message)]
struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    float: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    int: Option<i64>,
    /// 1 for a float, 2 for an integer.
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[derive(Message)]
struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    dimensions: Vec<i64>,
    #[prost(int32, tag = "2")]
    element: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes, tag = "9")]
    raw_data: Vec<u8>,
    #[prost(message, repeated, tag = "13")]
    external_data: Vec<Setting>,
    /// 1 when the data is external.
    #[prost(int32, tag = "14")]
    location: i32,
}

#[derive(Message)]
struct Setting {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

#[derive(Message)]
struct Port {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, required, tag = "2")]
    kind: PortType,
}

#[derive(Message)]
struct PortType {
    #[prost(message, required, tag = "1")]
    tensor: TensorType,
}

/// Shapes are left open: they come with the tensors that are bound.
#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element: i32,
}

impl Node {
    pub fn new(domain: &str, operator: &str, inputs: &[&str]) -> Self {
        Self {
            inputs: inputs.iter().map(|name| name.to_string()).collect(),
            operator: operator.to_owned(),
            domain: domain.to_owned(),
            ..Self::default()
        }
    }

    pub fn int(self, name: &str, value: usize) -> Self {
        self.attribute(name, None, Some(value as i64))
    }

    pub fn float(self, name: &str, value: f32) -> Self {
        self.attribute(name, Some(value), None)
    }

    fn attribute(mut self, name: &str, float: Option<f32>, int: Option<i64>) -> Self {
        let (name, kind) = (name.to_owned(), if float.is_some() { 1 } else { 2 });
        self.attributes.push(Attribute {
            name,
            float,
            int,
            kind,
        });
        self
    }
}

pub struct Writer {
    graph: Graph,
    folder: PathBuf,
    weights: File,
    names: usize,
}

impl Writer {
    pub fn create(folder: &Path) -> Result<Self, Error> {
        Ok(Self {
            graph: Graph {
                name: "decoder".to_owned(),
                ..Graph::default()
            },
            folder: folder.to_owned(),
            weights: File::create(folder.join(WEIGHTS_FILE)).at(folder)?,
            names: 0,
        })
    }

    pub fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("t{}", self.names)
    }

    pub fn input(&mut self, name: &str, element: Element) {
        self.graph.inputs.push(port(name, element));
    }

    pub fn output(&mut self, name: &str, element: Element) {
        self.graph.outputs.push(port(name, element));
    }

    /// Adds a node with one output, and returns the name of that.
    pub fn add(&mut self, node: Node) -> String {
        let name = self.fresh_name();
        self.add_as(node, &[&name]);
        name
    }

    pub fn add_as(&mut self, mut node: Node, outputs: &[&str]) {
        node.outputs = outputs.iter().map(|name| name.to_string()).collect();
        self.graph.nodes.push(node);
    }

    /// Adds a list of one integer, kept inside the graph where shape inference can read it.
    pub fn constant(&mut self, value: i64) -> String {
        let tensor = Tensor {
            raw_data: value.to_le_bytes().to_vec(),
            ..Tensor::default()
        };
        self.initializer(tensor, Element::Long, &[1])
    }

    pub fn weight(
        &mut self,
        element: Element,
        shape: &[usize],
        bytes: &[u8],
    ) -> Result<String, Error> {
        let offset = self
            .weights
            .stream_position()
            .at(&self.folder)?
            .next_multiple_of(ALIGNMENT);
        self.weights
            .seek(SeekFrom::Start(offset))
            .at(&self.folder)?;
        self.weights.write_all(bytes).at(&self.folder)?;
        let settings = [
            ("location", WEIGHTS_FILE.to_owned()),
            ("offset", offset.to_string()),
            ("length", bytes.len().to_string()),
        ];
        let tensor = Tensor {
            external_data: settings
                .map(|(key, value)| Setting {
                    key: key.to_owned(),
                    value,
                })
                .into(),
            location: 1,
            ..Tensor::default()
        };
        Ok(self.initializer(tensor, element, shape))
    }

    fn initializer(&mut self, tensor: Tensor, element: Element, shape: &[usize]) -> String {
        let name = self.fresh_name();
        self.graph.initializers.push(Tensor {
            dimensions: shape.iter().map(|size| *size as i64).collect(),
            element: element as i32,
            name: name.clone(),
            ..tensor
        });
        name
    }

    pub fn finish(self) -> Result<(), Error> {
        self.weights.sync_all().at(&self.folder)?;
        let operator_set = |(domain, version): (&str, i64)| OperatorSet {
            domain: domain.to_owned(),
            version,
        };
        let model = Model {
            ir_version: 10,
            graph: self.graph,
            operator_sets: [("", 21), (MICROSOFT, 1)].map(operator_set).into(),
        };
        super::write(&self.folder.join(GRAPH_FILE), &model.encode_to_vec())
    }
}

fn port(name: &str, element: Element) -> Port {
    Port {
        name: name.to_owned(),
        kind: PortType {
            tensor: TensorType {
                element: element as i32,
            },
        },
    }
}
