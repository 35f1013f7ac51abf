//! Writes small ONNX graphs.

pub const FLOAT: u8 = 1;
pub const LONG: u8 = 7;

/// A field of a protocol buffer that holds a text or a message of under 16 KiB.
pub fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let bytes = parts.concat();
    [
        &[
            number << 3 | 2,
            bytes.len() as u8 | 0x80,
            (bytes.len() >> 7) as u8,
        ],
        &bytes[..],
    ]
    .concat()
}

pub fn node(operator: &str, inputs: &[&str], output: &str) -> Vec<u8> {
    let inputs: Vec<_> = inputs
        .iter()
        .flat_map(|it| field(1, &[it.as_bytes()]))
        .collect();
    field(
        1,
        &[
            &inputs,
            &field(2, &[output.as_bytes()]),
            &field(4, &[operator.as_bytes()]),
        ],
    )
}

fn port(number: u8, name: &str, element: u8, shape: Option<&[u8]>) -> Vec<u8> {
    // An axis of 0 may have any length.
    let axis = |length: &u8| field(1, &[&[0x08, *length].repeat(usize::from(*length > 0))]);
    let shape = shape.map(|it| field(2, &[&it.iter().flat_map(axis).collect::<Vec<_>>()]));
    let kind = field(
        2,
        &[&field(1, &[&[0x08, element], &shape.unwrap_or_default()])],
    );
    field(number, &[&field(1, &[name.as_bytes()]), &kind])
}

pub fn input(name: &str, element: u8, shape: Option<&[u8]>) -> Vec<u8> {
    port(11, name, element, shape)
}

pub fn output(name: &str, element: u8) -> Vec<u8> {
    port(12, name, element, None)
}

pub fn model(parts: &[Vec<u8>]) -> Vec<u8> {
    let graph = field(7, &[&parts.concat(), &field(2, &[b"graph"])]);
    [&[0x08, 8][..], &graph, &field(8, &[&[0x10, 17]])].concat()
}
