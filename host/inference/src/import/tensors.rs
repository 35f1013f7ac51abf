//! Reads single tensors out of safetensors files, without mapping the whole, and merges an adapter.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use rayon::prelude::*;
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::error::{At, Error};

pub const EMBEDDING: &str = "model.embed_tokens";

struct Shard {
    path: PathBuf,
    data_start: u64,
    metadata: Metadata,
}

pub struct Tensors<'a> {
    shards: Vec<Shard>,
    adapter: Option<SafeTensors<'a>>,
}

impl<'a> Tensors<'a> {
    /// `adapter` holds `NAME.lora_B.weight` and `NAME.lora_A.weight`, whose product is added to `NAME.weight`.
    pub fn open(folder: &Path, adapter: Option<&'a [u8]>) -> Result<Self, Error> {
        let mut shards = Vec::new();
        for entry in fs::read_dir(folder).at(folder)? {
            let path = entry.at(folder)?.path();
            if path.extension().is_some_and(|it| it == "safetensors") {
                shards.push(read_header(&path).at(&path)?);
            }
        }
        if shards.is_empty() {
            return Err(Error::Unsupported(
                "it has neither weights in the safetensors format nor an ONNX export".to_owned(),
            ));
        }
        let adapter = adapter.map(SafeTensors::deserialize).transpose();
        let adapter = adapter
            .map_err(|error| Error::Unsupported(format!("its adapter is damaged: {error}")))?;
        Ok(Self { shards, adapter })
    }

    /// The values of a tensor that must have this shape, row by row.
    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let found = self
            .shards
            .iter()
            .find_map(|shard| Some((shard, shard.metadata.info(name)?)));
        let (shard, info) =
            found.ok_or_else(|| Error::Unsupported(format!("it has no tensor {name}")))?;
        if info.shape != shape {
            return Err(Error::Unsupported(format!(
                "{name} has the shape {:?}, not {shape:?}",
                info.shape
            )));
        }
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        let mut file = File::open(&shard.path).at(&shard.path)?;
        file.seek(SeekFrom::Start(shard.data_start + start as u64))
            .at(&shard.path)?;
        file.read_exact(&mut bytes).at(&shard.path)?;
        let mut values = floats(name, info.dtype, &bytes)?;
        drop(bytes);
        self.adapt(name, shape, &mut values)?;
        Ok(values)
    }

    pub fn is_adapted(&self) -> bool {
        self.adapter.is_some()
    }

    /// The typical size of each input of a linear map, if the adapter has measured them.
    pub fn input_sizes(&self, map: &str) -> Option<Vec<f32>> {
        // A table of embeddings is multiplied only as the output layer.
        let map = map
            .replace("up_proj", "gate_proj")
            .replace(EMBEDDING, "lm_head");
        let name = format!("{map}.input_sizes");
        let sizes = self.adapter.as_ref()?.tensor(&name).ok()?;
        floats(&name, sizes.dtype(), sizes.data()).ok()
    }

    fn adapt(&self, name: &str, shape: &[usize], weights: &mut [f32]) -> Result<(), Error> {
        let factor = |letter| {
            let name = name.replace(".weight", &format!(".lora_{letter}.weight"));
            self.adapter.as_ref()?.tensor(&name).ok()
        };
        let (Some(down), Some(up), &[rows, width]) = (factor('A'), factor('B'), shape) else {
            return Ok(());
        };
        let rank = down.shape().first().copied().unwrap_or(1);
        if down.shape() != [rank, width] || up.shape() != [rows, rank] {
            return Err(Error::Unsupported(format!(
                "its adapter does not fit {name}"
            )));
        }
        let (down, up) = (
            floats(name, down.dtype(), down.data())?,
            floats(name, up.dtype(), up.data())?,
        );
        weights
            .par_chunks_mut(width)
            .zip(up.par_chunks(rank))
            .for_each(|(row, shares)| {
                for (share, direction) in shares.iter().zip(down.chunks(width)) {
                    row.iter_mut()
                        .zip(direction)
                        .for_each(|(weight, step)| *weight += share * step);
                }
            });
        Ok(())
    }
}

fn floats(name: &str, kind: Dtype, bytes: &[u8]) -> Result<Vec<f32>, Error> {
    Ok(match kind {
        Dtype::BF16 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| bf16::from_le_bytes(*it).to_f32())
            .collect(),
        Dtype::F16 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| f16::from_le_bytes(*it).to_f32())
            .collect(),
        Dtype::F32 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| f32::from_le_bytes(*it))
            .collect(),
        other => {
            return Err(Error::Unsupported(format!(
                "{name} is already quantised, as {other}"
            )));
        }
    })
}

fn read_header(path: &Path) -> io::Result<Shard> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let damaged =
        || io::Error::other("it is cut short or is no safetensors file; download it again");
    let header = io::BufReader::new((&file).take(length));
    let metadata: Metadata = serde_json::from_reader(header).map_err(|_| damaged())?;
    let data_start = length.saturating_add(8);
    if file.metadata()?.len().checked_sub(data_start) != Some(metadata.data_len() as u64) {
        return Err(damaged());
    }
    Ok(Shard {
        path: path.to_owned(),
        data_start,
        metadata,
    })
}
