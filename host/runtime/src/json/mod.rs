//! WIT values as JSON. docs/plugins.md gives the form of each type.

pub mod read;
pub mod schema;
pub mod write;

use wasmtime::component::Type;

/// The floats that JSON lacks, as Rust spells them.
const NOT_FINITE: [&str; 3] = ["NaN", "inf", "-inf"];

/// The least and the greatest value of an integer type.
fn bounds(ty: &Type) -> Option<(i64, u64)> {
    let signed = |bits: u32| (i64::MIN >> (64 - bits), u64::MAX >> (65 - bits));
    let unsigned = |bits: u32| (0, u64::MAX >> (64 - bits));
    Some(match ty {
        Type::S8 => signed(8),
        Type::S16 => signed(16),
        Type::S32 => signed(32),
        Type::S64 => signed(64),
        Type::U8 => unsigned(8),
        Type::U16 => unsigned(16),
        Type::U32 => unsigned(32),
        Type::U64 => unsigned(64),
        _ => return None,
    })
}

/// The cases of a variant or a result, each with the type of what it holds.
fn cases(ty: &Type) -> Vec<(&str, Option<Type>)> {
    match ty {
        Type::Variant(variant) => variant.cases().map(|it| (it.name, it.ty)).collect(),
        Type::Result(result) => vec![("ok", result.ok()), ("err", result.err())],
        _ => Vec::new(),
    }
}
