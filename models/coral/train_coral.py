"""Trains the example model of `frame`, and writes coral.onnx beside this file.

usage: train_coral.py

Its teacher is the Gray-Scott reaction of two chemicals, and one step of the network stands for
STEPS of the teacher's. It needs torch and onnx.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

STEPS = 12
LAPLACIAN = torch.tensor([[1.0, 4, 1], [4, -20, 4], [1, 4, 1]]).expand(2, 1, 3, 3) / 20


def padded(state: Tensor, by: int) -> Tensor:
    return functional.pad(state, [by] * 4, mode="replicate")


def taught(state: Tensor, shape: Tensor, steps: int = STEPS) -> Tensor:
    """A state is the food that is gone and the coral. `shape` runs from spots to a maze to holes."""
    feed, kill = 0.036 + 0.012 * shape, 0.0645 - 0.004 * shape
    for _ in range(steps):
        gone, coral = state.split(1, 1)
        eaten = (1 - gone) * coral * coral
        spread = functional.conv2d(padded(state, 1), LAPLACIAN, groups=2)
        reaction = torch.cat([eaten - feed * gone, eaten - (feed + kill) * coral], 1)
        state = state + reaction + spread * torch.tensor([0.7, 0.35])[:, None, None]
    return state


class Step(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(nn.Conv2d(3, 32, 7), nn.SiLU(), nn.Conv2d(32, 32, 1), nn.SiLU(), nn.Conv2d(32, 2, 1))
        )

    def forward(self, state: Tensor, shape: Tensor) -> Tensor:
        seen = torch.cat([4 * state - 1, 2 * shape - 1 + 0 * state[:, :1]], 1)
        return (state + 0.1 * self.layers(padded(seen, 3))).clamp(0, 1)


def sown(state: Tensor, spot: Tensor) -> Tensor:
    return state + spot * (torch.tensor([0.55, 0.3])[:, None, None] - state)


def disc(state: Tensor, x: Tensor | float, y: Tensor | float) -> Tensor:
    """A seed at a place from 0 to 1."""
    ones = torch.ones_like(state[:, :1])
    across = ones.cumsum(3) - x * ones.sum(3, keepdim=True)
    down = ones.cumsum(2) - y * ones.sum(2, keepdim=True)
    return (4.5 - (across * across + down * down).sqrt()).clamp(0, 1)


class Coral(nn.Module):
    """The step, with the seeds before it and the colours after."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.step = step

    def forward(
        self, previous: Tensor, pointer: Tensor, shape: Tensor, colour: Tensor
    ) -> tuple[Tensor, Tensor]:
        state = previous.float() / 255
        is_empty = (state[:, 1:].amax((2, 3), keepdim=True) < 0.02).float()
        seeds = sum(
            disc(state, x, y) for x, y in [(0.3, 0.4), (0.33, 0.44), (0.7, 0.6), (0.52, 0.3)]
        )
        spot = (is_empty * seeds + pointer[2] * disc(state, pointer[0], pointer[1])).clamp(max=1)
        state = self.step(sown(state, spot), shape.clamp(0, 1))

        large = functional.interpolate(state, scale_factor=3, mode="bilinear")
        gone, coral = large.split(1, 1)
        slope = coral - padded(coral, 1)[..., :-2, :-2]
        water = (
            torch.tensor([0.02, 0.1, 0.18])[:, None, None]
            + gone * torch.tensor([0, 0.3, 0.3])[:, None, None]
        )
        body = colour[:, None, None] * (0.45 + 2 * coral) + 7 * slope
        picture = water + (body - water) * (coral * 16 - 2).clamp(0, 1)
        return picture, (state * 255 + 0.5).to(torch.uint8)


def train(steps: int) -> Step:
    network = Step()
    optimiser = torch.optim.Adam(network.parameters(), 8e-3, (0.9, 0.98))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.05)
    pool, shapes = torch.zeros(256, 2, 32, 32), torch.rand(256, 1, 1, 1)
    for step in range(steps):
        chosen = torch.randint(len(pool), (8,))
        state, shape = pool[chosen], shapes[chosen]
        state[0] *= step % 3 != 0
        state[:1] = sown(state[:1], disc(state[:1], *torch.rand(2)))
        # It learns on states that it has made itself, rounded as they are stored.
        made = network(state, shape)
        wanted = taught(state, shape)
        loss = (made - wanted).square().mean().sqrt()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        pool[chosen] = ((wanted if step < steps // 2 else made.detach()) * 255).round() / 255
        if (step + 1) % (steps // 6) == 0:
            print(
                f"step {step + 1}: error {loss:.4f}, of a change of {(wanted - state).square().mean().sqrt():.4f}"
            )
    return network


if __name__ == "__main__":
    torch.manual_seed(0)
    inputs = {
        "previous": torch.zeros(1, 2, 120, 160, dtype=torch.uint8),
        "pointer": torch.zeros(3),
        "shape": torch.zeros(1),
        "colour": torch.zeros(3),
    }
    torch.onnx.export(
        Coral(train(6000)).eval(),
        tuple(inputs.values()),
        Path(__file__).with_name("coral.onnx"),
        input_names=list(inputs),
        output_names=["picture", "next"],
        opset_version=18,
        dynamo=False,
    )
