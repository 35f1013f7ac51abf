//! The key-value cache. Going back is free: it is simply overwritten from there.

use std::ops::Range;

use ort::memory::Allocator;
use ort::value::{DynTensor, DynValue, TensorElementType};

use crate::Error;
use crate::import::Manifest;
use crate::raw::{bytes, bytes_mut};

/// Spare positions that the cache gets whenever it has to grow.
const GROWTH: usize = 512;

pub struct Cache {
    /// The keys and then the values of each layer, as `[1, heads, capacity, head_size]`.
    pub tensors: Vec<DynValue>,
    /// Of the GPU, if the cache lies there. Its contents are then never read or copied.
    device: Option<Allocator>,
    capacity: usize,
    element: TensorElementType,
    count: usize,
    heads: usize,
    head_size: usize,
    context: usize,
}

impl Cache {
    pub fn new(manifest: &Manifest, element: TensorElementType, device: Option<Allocator>) -> Self {
        Self {
            device,
            tensors: Vec::new(),
            capacity: 0,
            element,
            count: 2 * manifest.layers,
            heads: manifest.cache_heads,
            head_size: manifest.head_size,
            context: manifest.context,
        }
    }

    pub fn is_on_device(&self) -> bool {
        self.device.is_some()
    }

    /// Makes room for `wanted` tokens and, unless on a device, keeps the first `held`. Returns whether
    /// the tensors are new.
    pub fn reserve(&mut self, wanted: usize, held: usize) -> Result<bool, Error> {
        if wanted <= self.capacity {
            return Ok(false);
        }
        let spare = if self.is_on_device() {
            wanted.max(2 * GROWTH)
        } else {
            GROWTH
        };
        let capacity = (wanted + spare).min(self.context);
        for index in 0..self.count {
            let larger = match &self.device {
                Some(device) => self.empty(device, capacity)?,
                None => self.copy(index, held, capacity)?,
            };
            match self.tensors.get_mut(index) {
                Some(tensor) => *tensor = larger,
                None => self.tensors.push(larger),
            }
        }
        self.capacity = capacity;
        Ok(true)
    }

    fn empty(&self, allocator: &Allocator, capacity: usize) -> Result<DynValue, Error> {
        let shape = [1, self.heads, capacity, self.head_size];
        Ok(DynTensor::new(allocator, self.element, shape)?.into_dyn())
    }

    /// The first `held` positions of a tensor, in a new one with room for `capacity`.
    pub fn copy(&self, index: usize, held: usize, capacity: usize) -> Result<DynValue, Error> {
        let mut copy = self.empty(&Allocator::default(), capacity)?;
        if held > 0 {
            let (from, to) = (bytes(&self.tensors[index])?, bytes_mut(&mut copy)?);
            for (old, new) in self
                .spans(self.capacity, 0..held)
                .zip(self.spans(capacity, 0..held))
            {
                to[new].copy_from_slice(&from[old]);
            }
        }
        Ok(copy)
    }

    /// Takes the last `positions` from a graph's own output, which ends with them.
    pub fn take(
        &mut self,
        index: usize,
        present: &DynValue,
        positions: Range<usize>,
    ) -> Result<(), Error> {
        let from = bytes(present)?;
        if from.len() != self.heads * positions.end * self.position_bytes() {
            return Err(Error::Run(
                "its cache is not of the shape that its configuration gives".to_owned(),
            ));
        }
        let moves = self
            .spans(positions.end, positions.clone())
            .zip(self.spans(self.capacity, positions));
        let to = bytes_mut(&mut self.tensors[index])?;
        moves.for_each(|(old, new)| to[new].copy_from_slice(&from[old]));
        Ok(())
    }

    /// Hands out the first `count` positions piece by piece, to be read or filled.
    pub fn visit(
        &mut self,
        count: usize,
        mut visit: impl FnMut(&mut [u8]) -> std::io::Result<()>,
    ) -> std::io::Result<()> {
        for index in 0..self.tensors.len() {
            let mut spans = self.spans(self.capacity, 0..count);
            let bytes = bytes_mut(&mut self.tensors[index]).map_err(std::io::Error::other)?;
            spans.try_for_each(|span| visit(&mut bytes[span]))?;
        }
        Ok(())
    }

    fn position_bytes(&self) -> usize {
        self.head_size
            * if self.element == TensorElementType::Float16 {
                2
            } else {
                4
            }
    }

    /// The bytes in which each head keeps `positions`, in a tensor with room for `capacity`.
    fn spans(
        &self,
        capacity: usize,
        positions: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.position_bytes();
        let starts = (0..self.heads).map(move |head| head * capacity);
        starts.map(move |start| (start + positions.start) * size..(start + positions.end) * size)
    }
}

pub fn is_half(tensor: &DynValue) -> bool {
    tensor.dtype().tensor_type() == Some(TensorElementType::Float16)
}
