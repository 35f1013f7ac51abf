"""The smooth random fields and the waves from which every material is made."""

import math

import torch
from torch import Tensor

# A seed fills this many lattices, each of this many cells a side, with white noise.
LATTICES = 20
SIDE = 64

# Each field's lattice, the width and height of its cells in points, and its shift in cells.
FIELDS = {
    "vast": (0, 150, 150, 0),
    "vast2": (1, 125, 125, 0),
    "large": (2, 62, 62, 0),
    "large2": (3, 50, 50, 0),
    "medium": (4, 27, 27, 0),
    "medium2": (5, 21, 21, 0),
    "small": (6, 11, 11, 0),
    "small2": (7, 8.5, 8.5, 0),
    "fine": (8, 4.7, 4.7, 0),
    "finer": (9, 2.3, 2.3, 0),
    "grain": (10, 1.1, 1.1, 0),
    "hairline": (11, 90, 0.9, 0),
    "streak": (12, 160, 3.1, 0),
    "plank": (13, 300, 34, 0),
    "blade": (14, 3.1, 45, 0),
    "curtain": (15, 15, 300, 0),
    "sheen": (16, 75, 420, 0),
    "ridge": (17, 70, 160, 0),
    "crag": (18, 13, 90, 0),
    "spark": (19, 1.7, 1.7, 0),
    # What lies a little way towards the light. The difference is a relief.
    "small_lit": (6, 11, 11, 0.4),
    "medium_lit": (4, 27, 27, 0.3),
}

# The periods of the waves along each axis, in points.
PERIODS = {"coarse": 88.0, "cell": 44.0, "thread": 5.5}

WIDTH = len(FIELDS) + 4 * len(PERIODS)

LATTICE, CELL_WIDTH, CELL_HEIGHT, SHIFT = torch.tensor(list(FIELDS.values())).T


def weights(places: Tensor, cell: Tensor) -> Tensor:
    """How much each lattice point counts at each place, as [field, place, point]."""
    along = places[None, :, None] / cell[:, None, None] + SHIFT[:, None, None]
    apart = along - torch.arange(SIDE)
    apart = apart - SIDE * torch.floor(apart / SIDE + 0.5)
    # The clamp keeps out subnormal numbers, which are slow.
    return 0.954 * torch.exp(-(apart * apart * 1.3).clamp(max=16))


def sample(lattices: Tensor, xs: Tensor, ys: Tensor, step: Tensor) -> Tensor:
    """All fields and waves on a grid, as [WIDTH, y, x]. Those finer than `step` fade."""
    fade = (1.5 * torch.minimum(CELL_WIDTH, CELL_HEIGHT) / step).clamp(max=1)
    rows = weights(ys, CELL_HEIGHT) @ lattices[LATTICE.long()] * fade[:, None, None]
    fields = rows @ weights(xs, CELL_WIDTH).transpose(1, 2)

    periods = torch.tensor(list(PERIODS.values())).repeat_interleave(2)[:, None]
    phases = torch.tensor([0, math.pi / 2] * len(PERIODS))[:, None]
    across, down = (
        torch.sin(2 * math.pi * it / periods + phases) * (periods / step / 4).clamp(max=1)
        for it in (xs, ys)
    )
    waves = torch.broadcast_tensors(across[:, None, :], down[:, :, None])
    return torch.cat([fields, *waves])
