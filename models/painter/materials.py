"""The procedural materials that the painter is taught from.

Each gives, for a place: the tone between a look's deep and pale colour, how much of the accent is
flecked in, and a shine from -1 to 1.
"""

from collections.abc import Callable

import torch
from noise import FIELDS, PERIODS
from torch import Tensor, cos, exp, sin


class Place:
    """Samples of the noise as [WIDTH, ...], by name."""

    def __init__(self, samples: Tensor) -> None:
        self.fields = dict(zip(FIELDS, samples))
        waves = samples[len(FIELDS) :].unflatten(0, (2, len(PERIODS), 2))
        # The phases of the waves.
        self.x, self.y = (dict(zip(PERIODS, torch.atan2(it[:, 0], it[:, 1]))) for it in waves)

    def __getattr__(self, name: str) -> Tensor:
        return self.fields[name]

    def cloud(self) -> Tensor:
        return 0.7 * self.vast + 0.5 * self.large + 0.28 * self.medium + 0.14 * self.small


Surface = tuple[Tensor, Tensor | float, Tensor | float]

# By name: the recipe, and how glossy controls of it are.
MATERIALS: dict[str, tuple[Callable[[Place], Surface], float]] = {}


def material(gloss: float) -> Callable[[Callable[[Place], Surface]], None]:
    return lambda recipe: MATERIALS.update({recipe.__name__: (recipe, gloss)})


def step(low: float, high: float, value: Tensor) -> Tensor:
    share = ((value - low) / (high - low)).clamp(0, 1)
    return share * share * (3 - 2 * share)


def line(value: Tensor, sharpness: float) -> Tensor:
    return exp(-value.abs() * sharpness)


def terrace(phase: Tensor) -> Tensor:
    """Falls slowly from 1 to 0 in each turn, and rises quickly."""
    along = torch.remainder(phase, 2 * torch.pi) / (2 * torch.pi)
    return step(0, 0.07, along) * (1 - along)


@material(gloss=0.6)
def smooth(at: Place) -> Surface:
    return 0.5 + 0.27 * at.vast + 0.012 * at.grain, 0.5 * step(0, 2.4, at.vast2), 0


@material(gloss=1)
def brushed(at: Place) -> Surface:
    tone = 0.52 + 0.2 * at.sheen + 0.075 * at.hairline + 0.04 * at.streak + 0.02 * at.grain
    return tone, 0, 0.5 * step(0.3, 2.4, at.sheen + 0.3 * at.hairline)


@material(gloss=0.9)
def hammered(at: Place) -> Surface:
    relief = 2.2 * (at.small_lit - at.small)
    tone = 0.5 + 0.13 * relief + 0.13 * at.vast + 0.03 * at.finer
    return tone, 0, 0.4 * step(1, 3, relief) - 0.25 * step(1, 3, -relief)


@material(gloss=0.35)
def wood(at: Place) -> Surface:
    ring = 5.5 * at.plank + 0.35 * at.streak
    grain = 0.14 * sin(ring) + 0.06 * sin(2 * ring + 1)
    return 0.55 + grain + 0.075 * at.hairline + 0.05 * at.streak + 0.1 * at.vast, 0, 0


@material(gloss=0.8)
def marble(at: Place) -> Surface:
    vein = at.cloud() + 0.06 * at.fine
    thin = 0.8 * at.vast2 + 0.5 * at.large2 + 0.2 * at.medium2 + 0.07 * at.small2 - 0.4
    tone = 0.97 - 0.6 * line(vein, 9) - 0.3 * line(vein, 1.8) - 0.15 * line(thin, 5)
    return tone, 0.85 * line(thin, 24), 0


@material(gloss=0.1)
def stone(at: Place) -> Surface:
    relief = 3 * (at.medium_lit - at.medium) + 1.2 * (at.small_lit - at.small)
    speckle = 0.09 * at.grain + 0.08 * at.finer + 0.04 * at.fine
    return 0.52 + 0.1 * at.cloud() + 0.045 * relief + speckle, 0.5 * step(2, 2.6, at.spark), 0


@material(gloss=0)
def paper(at: Place) -> Surface:
    stain = step(0, 2.4, at.cloud() + 0.1 * at.fine)
    return 0.82 - 0.45 * stain + 0.045 * at.grain + 0.03 * at.finer + 0.02 * at.hairline, 0, 0


@material(gloss=0)
def cloth(at: Place) -> Surface:
    weave = sin(at.x["thread"]) * sin(at.y["thread"])
    slubs = 0.06 * at.hairline + 0.045 * at.blade + 0.05 * at.grain
    return 0.5 + 0.2 * weave + slubs + 0.09 * at.vast, 0, 0


@material(gloss=0.9)
def silk(at: Place) -> Surface:
    fold = sin(2.4 * at.sheen + 2 * at.vast)
    return 0.45 + 0.36 * fold + 0.1 * at.vast2, 0, 0.4 * fold.clamp(min=0) ** 8


@material(gloss=1)
def water(at: Place) -> Surface:
    net = line(at.medium + 0.2 * at.small, 4.5) + 0.7 * line(at.medium2 + 0.3 * at.large, 5)
    return 0.28 + 0.17 * at.vast + 0.36 * net, 0, 0.45 * step(0.9, 1.6, net)


@material(gloss=0.5)
def waves(at: Place) -> Surface:
    swell = terrace(at.y["coarse"] + 1.1 * at.ridge + 0.9 * at.vast)
    return 0.15 + 0.68 * swell + 0.12 * at.vast2 + 0.02 * at.grain, 0.3 * swell**6, 0


@material(gloss=0.2)
def clouds(at: Place) -> Surface:
    billow = at.cloud() + 0.07 * at.fine + 0.03 * at.finer
    relief = at.medium_lit - at.medium
    return 0.1 + 0.85 * step(-1.4, 1.7, billow + 0.3 * relief), 0.3 * step(0.3, 2.4, at.vast2), 0


@material(gloss=0.6)
def stars(at: Place) -> Surface:
    nebula = step(-0.6, 2.6, at.cloud() + 0.08 * at.fine)
    dust = step(0.2, 2.6, at.vast2 + 0.3 * at.medium2 + 0.12 * at.small2)
    return 0.85 * nebula, 0.5 * dust, step(2.75, 3.5, 0.8 * at.spark + 0.55 * at.grain)


@material(gloss=0.6)
def aurora(at: Place) -> Surface:
    band = step(-0.7, 1.8, 0.8 * at.vast + 0.5 * at.ridge)
    rays = 0.75 + 0.2 * at.curtain + 0.06 * at.blade
    return band * rays, 0.55 * step(0.2, 2.2, at.vast2 + 0.3 * at.curtain), 0


@material(gloss=0.4)
def lava(at: Place) -> Surface:
    crack = at.large2 + 0.4 * at.medium + 0.16 * at.small + 0.06 * at.fine
    glow = 0.75 * line(crack, 5) + 0.3 * line(crack, 1.4)
    return glow * (0.9 + 0.15 * at.vast) + 0.025 * at.finer, 0.9 * line(crack, 15), 0


@material(gloss=0.2)
def foliage(at: Place) -> Surface:
    leaves = [
        step(edge, edge + 0.18, it)
        for edge, it in [(-0.1, at.medium + 0.4 * at.small2), (0.5, at.small + 0.3 * at.large)]
    ]
    tone = 0.17 + 0.27 * leaves[0] + 0.32 * leaves[1] + 0.13 * at.vast + 0.03 * at.fine
    return tone, 0.6 * step(2.1, 2.3, at.small2), 0


@material(gloss=1)
def ice(at: Place) -> Surface:
    faults = at.large + 0.12 * at.small, at.large2 + 0.1 * at.small2
    facets = sum(0.07 * torch.tanh(12 * it) - 0.07 * it for it in faults)
    cracks = line(faults[0], 16) + line(faults[1], 22)
    frost = step(0, 2, at.vast2) * (0.2 + 0.08 * at.finer)
    return 0.5 + facets + 0.15 * at.vast + frost, 0, 0.55 * cracks


@material(gloss=0.5)
def grid(at: Place) -> Surface:
    lines = torch.maximum(*(line(sin(it["cell"] / 2), 13) for it in (at.x, at.y)))
    return 0.1 + 0.06 * at.vast + lines * (0.75 + 0.12 * at.vast), 0.3 * step(0.2, 2.6, at.vast2), 0


@material(gloss=0.5)
def stripes(at: Place) -> Surface:
    stripe = sin(at.x["coarse"] + at.y["coarse"])
    return 0.15 + 0.7 * step(-0.06, 0.06, stripe) + 0.05 * at.vast, step(0.95, 0.98, -stripe), 0


@material(gloss=0.5)
def dots(at: Place) -> Surface:
    bump = cos(at.x["coarse"]) * cos(at.y["coarse"])
    return 0.2 + 0.07 * at.vast + 0.75 * step(0.6, 0.68, bump), step(0.87, 0.91, -bump), 0


@material(gloss=0.6)
def tiles(at: Place) -> Surface:
    course = torch.tanh(20 * sin(at.y["coarse"]))
    joint = torch.maximum(
        step(0.9, 0.97, cos(at.y["cell"])), step(0.975, 0.993, course * cos(at.x["coarse"]))
    )
    face = 0.36 + 0.1 * at.large2 + 0.04 * at.finer + 0.03 * at.fine + 0.08 * sin(at.y["cell"])
    return torch.lerp(face, torch.full_like(face, 0.92), joint), 0, 0


@material(gloss=0.6)
def terrazzo(at: Place) -> Surface:
    chips = step(1.3, 1.45, at.small + 0.15 * at.fine) + 0.6 * step(1.9, 2.1, at.fine)
    return 0.88 + 0.05 * at.vast - 0.8 * chips, step(1.45, 1.6, at.small2), 0


@material(gloss=0.15)
def rust(at: Place) -> Surface:
    rough = 0.25 * at.small2 + 0.17 * at.fine + 0.12 * at.finer
    patches = step(-0.5, 0.7, at.cloud() + rough)
    bloom = step(0.9, 1.7, at.large2 + rough)
    return 0.2 + 0.5 * patches + 0.05 * at.grain + 0.05 * at.blade, 0.6 * bloom, 0


@material(gloss=0.7)
def contours(at: Place) -> Surface:
    height = at.vast + 0.3 * at.large + 0.04 * at.medium
    bands = 0.2 * sin(4 * height) + 0.12 * sin(12 * height)
    return 0.5 + bands + 0.1 * height, 0.8 * line(sin(2 * height + 1), 12), 0


@material(gloss=0)
def plaid(at: Place) -> Surface:
    bands = sum(step(-0.1, 0.1, sin(it["coarse"])) for it in (at.x, at.y))
    threads = sum(step(0.96, 0.99, -sin(it["coarse"])) for it in (at.x, at.y))
    return 0.1 + 0.38 * bands + 0.07 * sin(at.x["thread"] + at.y["thread"]), 0.65 * threads, 0


@material(gloss=0.8)
def bokeh(at: Place) -> Surface:
    near, far = step(0.4, 3, at.medium2), step(1.2, 3.2, at.small)
    tone = 0.14 + 0.12 * at.vast + 0.7 * near + 0.7 * far
    return tone, 0.7 * step(0.6, 3, at.medium), 0.9 * step(2.2, 3.4, at.fine)


@material(gloss=0.2)
def hills(at: Place) -> Surface:
    slope = terrace(at.y["coarse"] + 1.3 * at.ridge + 0.28 * at.crag)
    return 0.85 - 0.72 * slope + 0.12 * at.vast, 0.3 * step(0.3, 2.4, at.vast2) * (1 - slope), 0


@material(gloss=0.1)
def grass(at: Place) -> Surface:
    blades = 0.13 * torch.tanh(2 * at.blade) + 0.08 * at.crag + 0.03 * at.finer
    return 0.47 + blades + 0.15 * at.vast, 0.5 * step(1.9, 2.4, at.blade), 0


def surfaces(samples: Tensor) -> Tensor:
    """Each material's tone, fleck, shine and blurred tone, from 0 to 1, as [material, 4, ...]."""
    at, all_of_them = Place(samples), []
    for recipe, _ in MATERIALS.values():
        tone, fleck, shine = recipe(at)
        blurred = tone.mean() + 0.15 * at.vast
        channels = [tone, fleck + 0 * tone, 0.5 + shine / 2 + 0 * tone, blurred]
        all_of_them.append(torch.stack(channels).clamp(0, 1))
    return torch.stack(all_of_them)
