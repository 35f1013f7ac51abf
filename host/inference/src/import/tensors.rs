//! Reads single tensors out of safetensors files, without mapping the whole.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::error::{At, Error};

struct Shard {
    path: PathBuf,
    data_start: u64,
    metadata: Metadata,
}

pub struct Tensors(Vec<Shard>);

impl Tensors {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let mut shards = Vec::new();
        for entry in fs::read_dir(folder).at(folder)? {
            let path = entry.at(folder)?.path();
            if path.extension().is_some_and(|it| it == "safetensors") {
                shards.push(read_header(&path).at(&path)?);
            }
        }
        if shards.is_empty() {
            return Err(Error::Unsupported(
                "it has no weights in the safetensors format".to_owned(),
            ));
        }
        Ok(Self(shards))
    }

    /// The values of a tensor that must have this shape, row by row.
    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let found = self
            .0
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
        Ok(match info.dtype {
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
