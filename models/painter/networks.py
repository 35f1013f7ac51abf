"""The painter's networks, and the three graphs that they are exported as."""

from itertools import pairwise

import noise
import torch
from materials import MATERIALS
from shading import LAYERS, PIXEL, STYLE
from torch import Tensor, nn

MEANING = 384
HIDDEN = 32

# Björn Ottosson's Oklab: from it to the cube roots of the cone responses, and from those responses
# to linear sRGB.
TO_CONES = torch.tensor(
    [[1, 1, 1], [0.396338, -0.105561, -0.089484], [0.215804, -0.063854, -1.291486]]
)
TO_LINEAR = torch.tensor(
    [
        [4.076742, -1.268438, -0.004196],
        [-3.307712, 2.609757, -0.703419],
        [0.23097, -0.341319, 1.707615],
    ]
)


def to_srgb(oklab: Tensor) -> Tensor:
    roots = oklab @ TO_CONES
    return ((roots * roots * roots) @ TO_LINEAR).clamp(1e-5, 1) ** (1 / 2.2)


def to_oklab(srgb: Tensor) -> Tensor:
    return (srgb**2.2 @ TO_LINEAR.inverse()).clamp(min=0) ** (1 / 3) @ TO_CONES.inverse()


def length(vectors: Tensor) -> Tensor:
    return ((vectors * vectors).sum(-1, keepdim=True) + 1e-4).sqrt()


def stacked(count: int, inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(count, inputs, outputs) / inputs**0.5)


class Reader(nn.Module):
    """From the meaning of a look's words to its colours, material, light and ground."""

    def __init__(self, lights: Tensor) -> None:
        super().__init__()
        self.lights = lights
        self.parts = [12, len(MATERIALS), len(lights), 1]
        self.layers = nn.Sequential(
            *(nn.Linear(MEANING, 1024), nn.SiLU(), nn.Dropout(0.15)),
            *(nn.Linear(1024, 448), nn.SiLU(), nn.Linear(448, sum(self.parts))),
        )

    def forward(self, meaning: Tensor) -> list[Tensor]:
        """Each colour as Oklab and then its chroma, and the logits of the rest."""
        colours, *logits = self.layers(meaning * MEANING**0.5).split(self.parts, -1)
        scale, middle = torch.tensor([[0.2, 0.08, 0.08, 0.08], [0.6, 0, 0, 0.1]])
        return [colours.reshape(-1, 3, 4) * scale + middle, *logits]

    def style(self, meaning: Tensor) -> tuple[Tensor, Tensor]:
        colours, material, light, dark = self(meaning)
        lightness, hue, chroma = colours.split([1, 2, 1], -1)
        # Doubt between hues averages them to grey. The chroma is judged apart, and restores them
        # half-way. An accent in doubt gets all of it, and leans to the hue of the pale colour.
        chroma = chroma.clamp(min=1e-3)
        leaning = 2 * (chroma - length(hue)).clamp(min=0) * hue[:, 1:2] / length(hue[:, 1:2])
        is_accent = torch.tensor([[0.0], [0], [1]])
        hue = hue + is_accent * leaning
        hue = hue * (chroma / length(hue)) ** (0.5 + is_accent / 2)
        material = material.argmax(-1)
        gloss = torch.tensor([[float(gloss)] for _, gloss in MATERIALS.values()])[material]
        colours = to_srgb(torch.cat([lightness, hue], -1)).flatten(1)
        light = (4 * light).softmax(-1) @ self.lights
        return torch.cat([colours, light, (dark > 0).float(), gloss], -1), material


class Weaver(nn.Module):
    """From noise to a surface. Each material has weights of its own."""

    def __init__(self) -> None:
        super().__init__()
        widths, count = [noise.WIDTH, 40, 40, 40, 4], len(MATERIALS)
        self.weights = nn.ParameterList(stacked(count, *it) for it in pairwise(widths))
        self.biases = nn.ParameterList(torch.zeros(count, 1, it) for it in widths[1:])
        with torch.no_grad():
            self.weights[0] *= 0.3
            self.weights[-1] *= 0.1

    def forward(self, values: Tensor, material: Tensor | None = None) -> Tensor:
        """Of one material as [place, 4], or of all as [material, place, 4]."""
        activations = [torch.relu, torch.sin, torch.relu, lambda it: it + 0.5]
        for weights, bias, activation in zip(self.weights, self.biases, activations):
            if material is None:
                values = activation(values @ weights + bias)
            else:
                values = activation(torch.addmm(bias[material][0], values, weights[material][0]))
        return values


class Lighter(nn.Module):
    """From a style to the weights of a small network for each layer, which colours its pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.first = stacked(LAYERS, len(PIXEL), HIDDEN)
        self.second = stacked(LAYERS, HIDDEN, HIDDEN)
        self.layers = nn.Sequential(
            *(nn.Linear(sum(STYLE), 192), nn.SiLU(), nn.Linear(192, 192), nn.SiLU()),
            nn.Linear(192, LAYERS * (5 * HIDDEN + 3)),
        )

    def forward(self, styles: Tensor) -> list[Tensor]:
        """Weights and biases, each as [layer, style, ...]."""
        made = self.layers(3 * (styles - 0.5)).unflatten(1, (LAYERS, -1)).transpose(0, 1)
        one, two, last, bias = made[:, :, None].split([HIDDEN, HIDDEN, 3 * HIDDEN, 3], -1)
        first, second = 3 * self.first[:, None], self.second[:, None]
        last = last.reshape(LAYERS, -1, HIDDEN, 3) / 8
        return [first, one - first.sum(-2, keepdim=True) / 2, second, two, last, bias / 2 + 0.5]


def colour(weights: list[Tensor], pixels: Tensor) -> Tensor:
    """Runs the network whose weights a `Lighter` has made."""
    for at in (0, 2, 4):
        matrix, bias = weights[at : at + 2]
        pixels = torch.addmm(bias, pixels, matrix) if pixels.dim() == 2 else pixels @ matrix + bias
        pixels = pixels.relu() if at < 4 else pixels
    return pixels


def as_bytes(values: Tensor) -> Tensor:
    return (values * 255 + 0.5).clamp(0, 255).to(torch.uint8)


class LookGraph(nn.Module):
    def __init__(self, reader: Reader, lighter: Lighter) -> None:
        super().__init__()
        self.reader, self.lighter = reader, lighter

    def forward(self, meaning: Tensor) -> tuple[Tensor, Tensor]:
        style, material = self.reader.style(meaning)
        first, *rest = self.lighter(style)
        return material, torch.cat([it.flatten(1) for it in (first / 255, *rest)], 1)


class MaterialGraph(nn.Module):
    def __init__(self, weaver: Weaver) -> None:
        super().__init__()
        self.weaver = weaver

    def forward(self, material: Tensor, lattices: Tensor, *grid: Tensor) -> Tensor:
        return as_bytes(self.weaver(noise.sample(lattices, *grid).flatten(1).T, material))


class ShadeGraph(nn.Module):
    def forward(self, weights: Tensor, pixels: Tensor) -> Tensor:
        rows, columns = [len(PIXEL), 1, HIDDEN, 1, HIDDEN, 1], [HIDDEN] * 4 + [3] * 2
        parts = weights.split([count * width for count, width in zip(rows, columns)])
        matrices = [it.reshape(-1, width) for it, width in zip(parts, columns)]
        return as_bytes(colour(matrices, pixels.float()))
