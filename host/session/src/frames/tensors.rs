//! The tensor contract of `frame`, as docs/display.md gives it.

use diorama_data::picture_of;
use diorama_inference::graph::{Element, Graph, Port, Tensor};
use diorama_tree::studio::Picture;
use diorama_tree::{Node, Value};
use half::f16;
use image::imageops::FilterType;

use super::{Made, PREVIOUS, file};

const MAX_SIDE: usize = 2048;
const MAX_NUMBERS: usize = 4 * MAX_SIDE * MAX_SIDE;

/// A memory is stored with each saved step.
const MAX_MEMORY_BYTES: usize = 4 << 20;

pub fn inputs(graph: &Graph, node: &Node) -> Result<Vec<Tensor>, String> {
    let names: Vec<_> = graph.inputs.iter().map(|it| it.name.as_str()).collect();
    let mut given = node
        .value
        .entries()
        .iter()
        .map(|(name, _)| name.to_string());
    match given.find(|it| !names.contains(&it.as_str())) {
        Some(name) => Err(format!(
            "the model has no input `{name}`. It has: {}",
            names.join(", ")
        )),
        None => graph.inputs.iter().map(|it| input(it, node)).collect(),
    }
}

/// The values that stand for black and for white.
fn range(node: &Node, element: Element) -> [f64; 2] {
    match node.property("range").items() {
        [low, high] => [low, high].map(|it| it.as_number().unwrap_or_default()),
        _ if element == Element::Uint8 => [0.0, 255.0],
        _ => [0.0, 1.0],
    }
}

/// The axes of a picture's channels, rows and columns. The channels come first unless only the last
/// axis could be them.
fn axes(shape: &[Option<usize>]) -> Option<[usize; 3]> {
    let (first, is_channels) = (shape.len().checked_sub(3)?, |at: usize| {
        matches!(shape[at], Some(1 | 3 | 4))
    });
    Some(match !is_channels(first) && is_channels(first + 2) {
        true => [first + 2, first, first + 1],
        false => [first, first + 1, first + 2],
    })
}

/// Where a channel of a pixel lies among the numbers of a picture.
fn place(shape: &[usize], axes: [usize; 3], [channel, y, x]: [usize; 3]) -> usize {
    let [channels, height, width] = axes.map(|it| shape[it]);
    match axes[0] < axes[1] {
        true => (channel * height + y) * width + x,
        false => (y * width + x) * channels + channel,
    }
}

fn input(port: &Port, node: &Node) -> Result<Tensor, String> {
    let name = &port.name;
    let element = port
        .element
        .ok_or(format!("the model's input `{name}` is no tensor"))?;
    let picture_axes = axes(&port.shape);
    let mut shape: Vec<_> = port.shape.iter().map(|it| it.unwrap_or(1)).collect();
    let file = file(node, name);
    if let Some([channels, rows, columns]) =
        picture_axes.filter(|_| file.is_some() || name == PREVIOUS)
    {
        let side = |name| node.property(name).as_number().unwrap_or(1.0) as usize;
        for (axis, length) in [
            (channels, 3),
            (rows, side("height")),
            (columns, side("width")),
        ] {
            shape[axis] = port.shape[axis].unwrap_or(length);
        }
    }
    let count = shape
        .iter()
        .try_fold(1_usize, |count, it| count.checked_mul(*it));
    let count = count.filter(|it| (1..=MAX_NUMBERS).contains(it));
    let count = count.ok_or(format!(
        "the model's input `{name}` must have from 1 to {MAX_NUMBERS} numbers"
    ))?;
    let bytes = match (node.value.get(name), file) {
        (None, Some(memory)) if Some(memory.len()) == element.byte_size(count) => memory.to_vec(),
        (None, Some(_)) => {
            return Err(format!(
                "what the model feeds back does not fit `{PREVIOUS}`, which is {element} of the shape {shape:?}"
            ));
        }
        (None, _) if name == PREVIOUS => bytes(element, &vec![0.0; count])?,
        (Some(_), Some(file)) => {
            let axes = picture_axes.filter(|it| {
                matches!(shape[it[0]], 1 | 3 | 4)
                    && it.map(|at| shape[at]).iter().product::<usize>() == count
            });
            let axes = axes.ok_or(format!(
                "the model's input `{name}` takes no picture: its shape is {shape:?}"
            ))?;
            let numbers = pixels(file, &shape, axes, range(node, element));
            bytes(
                element,
                &numbers.map_err(|error| {
                    format!("`{name}` is no PNG, JPEG, GIF or WebP picture: {error}")
                })?,
            )?
        }
        (given, _) => {
            let numbers: Vec<_> = match given {
                Some(value) => value.walk().filter_map(Value::as_number).collect(),
                None if name == "pointer" => node.pointer().into(),
                None => return Err(format!("the model needs the input `{name}`")),
            };
            if let Some(free) = port.shape.iter().rposition(Option::is_none) {
                shape[free] = (numbers.len() / count).max(1);
            }
            if numbers.len() != shape.iter().product::<usize>() {
                return Err(format!(
                    "the model's input `{name}` has the shape {shape:?}, and was given {} numbers",
                    numbers.len()
                ));
            }
            bytes(element, &numbers)?
        }
    };
    Ok(Tensor {
        name: name.clone(),
        shape,
        element,
        bytes,
    })
}

/// A picture file, cut to fill a tensor.
fn pixels(
    file: &[u8],
    shape: &[usize],
    axes: [usize; 3],
    [black, white]: [f64; 2],
) -> image::ImageResult<Vec<f64>> {
    let image = picture_of(file)?;
    let [channels, height, width] = axes.map(|it| shape[it]);
    // Cut first: scaled first, a thin picture would be vast.
    let (own, wanted) = (
        [image.width(), image.height()],
        [width as f64, height as f64],
    );
    let scale = (f64::from(own[0]) / wanted[0]).min(f64::from(own[1]) / wanted[1]);
    let [wide, tall] = [0, 1].map(|it| ((wanted[it] * scale).round() as u32).max(1).min(own[it]));
    let image = image.crop_imm((own[0] - wide) / 2, (own[1] - tall) / 2, wide, tall);
    let image = image.resize_exact(width as u32, height as u32, FilterType::Triangle);
    let image = if channels == 1 {
        image.grayscale()
    } else {
        image
    }
    .into_rgba8();
    let mut numbers = vec![0.0; channels * height * width];
    for (x, y, pixel) in image.enumerate_pixels() {
        for channel in 0..channels {
            numbers[place(shape, axes, [channel, y as usize, x as usize])] =
                black + (white - black) * f64::from(pixel[channel]) / 255.0;
        }
    }
    Ok(numbers)
}

fn bytes(element: Element, numbers: &[f64]) -> Result<Vec<u8>, String> {
    let numbers = numbers.iter().copied();
    Ok(match element {
        Element::Float32 => numbers.flat_map(|it| (it as f32).to_le_bytes()).collect(),
        Element::Float16 => numbers
            .flat_map(|it| f16::from_f64(it).to_le_bytes())
            .collect(),
        Element::Int64 => numbers.flat_map(|it| (it as i64).to_le_bytes()).collect(),
        Element::Uint8 => numbers.map(|it| it.round() as u8).collect(),
        _ => {
            return Err(format!(
                "a model's inputs must be of f32, f16, i64 or u8, and one is of {element}"
            ));
        }
    })
}

pub fn read(mut outputs: Vec<Tensor>, node: &Node) -> Result<Made, String> {
    let next = outputs
        .iter()
        .position(|it| it.name == "next" && outputs.len() > 1)
        .map(|at| outputs.remove(at));
    let Tensor {
        name,
        shape,
        element,
        bytes,
    } = outputs.first().ok_or("the model has no output")?;
    let shape = &[&[1], &shape[..]].concat();
    let axes = axes(&Vec::from_iter(shape.iter().copied().map(Some)));
    let is_picture = |[channels, height, width]: [usize; 3]| {
        matches!(channels, 1 | 3 | 4)
            && [height, width].iter().all(|it| (1..=MAX_SIDE).contains(it))
            && !bytes.is_empty()
    };
    let axes = axes.filter(|it| is_picture(it.map(|at| shape[at]))).ok_or_else(|| {
        format!("the output `{name}` has the shape {:?}. A picture has 1, 3 or 4 channels, and sides of up to {MAX_SIDE}", &shape[1..])
    })?;
    let numbers: Vec<_> = match element {
        Element::Float32 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| f32::from_le_bytes(*it))
            .collect(),
        Element::Float16 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|it| f16::from_le_bytes(*it).to_f32())
            .collect(),
        Element::Uint8 => bytes.iter().map(|it| f32::from(*it)).collect(),
        _ => {
            return Err(format!(
                "the output `{name}` must be of f32, f16 or u8, not {element}"
            ));
        }
    };
    let ([channels, height, width], [black, white]) = (
        axes.map(|it| shape[it]),
        range(node, *element).map(|it| it as f32),
    );
    let pixel = |at: usize| {
        [0, 1, 2, 3].map(|channel| {
            match numbers[place(shape, axes, [channel % channels, at / width, at % width])] {
                _ if channel == 3 && channels < 4 => 255,
                number => (255.0 * (number - black) / (white - black) + 0.5) as u8,
            }
        })
    };
    let memory = node
        .property("feedback")
        .is_true()
        .then(|| next.as_ref().map_or(bytes, |it| &it.bytes));
    if memory.is_some_and(|it| it.len() > MAX_MEMORY_BYTES) {
        return Err(format!(
            "what a model feeds back may have {} MiB",
            MAX_MEMORY_BYTES >> 20
        ));
    }
    Ok(Made {
        picture: Picture {
            size: [width, height],
            pixels: (0..height * width).flat_map(pixel).collect(),
        },
        memory: memory.map(|it| it[..].into()),
    })
}
