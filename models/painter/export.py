"""Writes the trained painter as ONNX graphs."""

from pathlib import Path

import noise
import onnx
import torch
from networks import MEANING, Lighter, LookGraph, MaterialGraph, Reader, ShadeGraph, Weaver
from phrases import vocabulary
from shading import PIXEL
from torch import Tensor, nn

FOLDER = Path(__file__).parent


def write(
    graph: nn.Module,
    path: Path,
    inputs: dict[str, Tensor],
    outputs: list[str],
    free: dict[str, list[int]],
) -> None:
    """`free` gives the axes that may have any length. Large weights are stored at half precision."""
    axes = {name: {axis: f"{name}{axis}" for axis in it} for name, it in free.items()}
    torch.onnx.export(
        graph.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=18,
        dynamo=False,
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        if len(weights.raw_data) > 200_000:
            name, half = weights.name, onnx.numpy_helper.to_array(weights).astype("float16")
            weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)


def export(reader: Reader, lighter: Lighter, weaver: Weaver) -> None:
    look, meaning = LookGraph(reader, lighter), torch.zeros(1, MEANING)
    write(look, FOLDER / "look.onnx", {"meaning": meaning}, ["material", "weights"], {})
    material, weights = (it.detach() for it in look(meaning))
    grid = {
        "material": material,
        "lattices": torch.zeros(noise.LATTICES, noise.SIDE, noise.SIDE),
        "xs": torch.zeros(5),
        "ys": torch.zeros(7),
        "step": torch.ones(1),
    }
    write(
        MaterialGraph(weaver),
        FOLDER / "material.onnx",
        grid,
        ["surface"],
        {"xs": [0], "ys": [0], "surface": [0]},
    )
    pixels = {"weights": weights[0], "pixels": torch.zeros(9, len(PIXEL), dtype=torch.uint8)}
    write(ShadeGraph(), FOLDER / "shade.onnx", pixels, ["colours"], {"pixels": [0], "colours": [0]})
    (FOLDER / "words.txt").write_text("\n".join(vocabulary()) + "\n", "utf-8")
