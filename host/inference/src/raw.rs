//! The bytes of a tensor, whatever its type of number.

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use ort::value::{DynValue, TensorElementType as Element};

use crate::Error;

macro_rules! as_bytes {
    ($tensor:ident.$extract:ident, $cast:ident, $bits:ident) => {
        Ok(match $tensor.dtype().tensor_type() {
            Some(Element::Float16) => bytemuck::$cast($tensor.$extract::<f16>()?.1.$bits()),
            Some(Element::Bfloat16) => bytemuck::$cast($tensor.$extract::<bf16>()?.1.$bits()),
            Some(Element::Float64) => bytemuck::$cast($tensor.$extract::<f64>()?.1),
            Some(Element::Int32) => bytemuck::$cast($tensor.$extract::<i32>()?.1),
            Some(Element::Int64) => bytemuck::$cast($tensor.$extract::<i64>()?.1),
            Some(Element::Uint8) => $tensor.$extract::<u8>()?.1,
            _ => bytemuck::$cast($tensor.$extract::<f32>()?.1),
        })
    };
}

pub fn bytes(tensor: &DynValue) -> Result<&[u8], Error> {
    as_bytes!(tensor.try_extract_tensor, cast_slice, reinterpret_cast)
}

pub fn bytes_mut(tensor: &mut DynValue) -> Result<&mut [u8], Error> {
    as_bytes!(
        tensor.try_extract_tensor_mut,
        cast_slice_mut,
        reinterpret_cast_mut
    )
}
