"""Trains the painter, and writes its graphs and its vocabulary beside this file.

usage: train.py WORK EMBEDDER [STAGE...]

WORK keeps the weights between stages. EMBEDDER is the folder of the embedding model that Diorama
has fetched. The stages are weaver, lighter, reader and export; all run if none is named. It needs
torch, onnx, onnxruntime and tokenizers.
"""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import noise
import torch
from export import export
from materials import surfaces
from networks import Lighter, Reader, Weaver, colour
from phrases import LIGHTS, Phrases, concepts
from shading import LAYERS, PIXEL, shade
from torch import Tensor, nn
from torch.nn import functional


def fit(
    network: nn.Module, steps: int, rate: float, decay: float, loss: Callable[[int], Tensor]
) -> None:
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, (0.9, 0.98), weight_decay=decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    started = time.monotonic()
    for step in range(steps):
        optimiser.zero_grad()
        value = loss(step)
        value.backward()
        optimiser.step()
        schedule.step()
        if (step + 1) % (steps // 8) == 0:
            print(
                f"step {step + 1}: {value.item():.4f}, {time.monotonic() - started:.0f} s",
                flush=True,
            )
    network.eval()


def error(made: Tensor, wanted: Tensor) -> Tensor:
    """Beyond black and white, nothing is wrong."""
    wanted = wanted.clamp(0, 1)
    is_beyond = ((wanted == 0) & (made < 0)) | ((wanted == 1) & (made > 1))
    return (made - wanted) * ~is_beyond


def report(name: str, errors: Tensor) -> None:
    print(
        f"{name}: root mean square error on fresh samples, of 255: {255 * errors.square().mean().sqrt():.1f}"
    )


def places(spread: float) -> tuple[Tensor, Tensor]:
    """Samples of noise at random places, and each material there."""
    lattices = spread * torch.randn(noise.LATTICES, noise.SIDE, noise.SIDE)
    xs, ys = 9000 * torch.rand(2, 256)
    samples = noise.sample(lattices, xs, ys, torch.tensor(1.0)).flatten(1)
    return samples.T, surfaces(samples).transpose(1, 2)


def weaver(_: Path) -> nn.Module:
    network, pool = Weaver(), [places(1)]

    def loss(step: int) -> Tensor:
        if step % 100 == 0:
            # Stars and sparks lie in the tails.
            pool[0] = places(random.choice([1, 1.2, 1.5]))
        chosen = torch.randint(len(pool[0][0]), (768,))
        errors = error(network(pool[0][0][chosen]), pool[0][1][:, chosen])
        return errors.square().mean((1, 2)).sqrt().mean() + errors.abs().mean()

    fit(network, 20_000, 1e-2, 0.005, loss)
    samples, wanted = places(1)
    report("weaver", error(network(samples), wanted))
    return network


def lit_pixels(styles: int, count: int) -> tuple[Tensor, Tensor]:
    """Random styles, and random pixels of each layer under each."""
    greys = torch.rand(styles, 5, 1)
    colours = torch.lerp(greys, torch.rand(styles, 5, 3), torch.rand(styles, 5, 1).sqrt())
    colours[:, 0] *= torch.rand(styles, 1) ** 0.3
    colours[:, 1] = 1 - (1 - colours[:, 1]) * torch.rand(styles, 1) ** 0.5
    strength, dark, gloss = torch.rand(3, styles, 1)
    style = torch.cat([colours.flatten(1), (1.3 * strength - 0.5).relu(), dark.round(), gloss], 1)

    maps = dict(zip(PIXEL, torch.rand(len(PIXEL), LAYERS, styles, count)))

    def sometimes(share: float) -> Tensor:
        return torch.rand(LAYERS, styles, count) < share

    role = torch.randint(3, (LAYERS, styles, count))
    role[:3] = 0
    maps["second"], maps["third"] = (role == 1).float(), (role == 2).float()
    maps["distance"] = (1.1 * maps["distance"] ** 2).clamp(max=1)
    maps["clearance"] = torch.where(sometimes(0.4), 1, maps["clearance"] ** 2)
    maps["hover"] *= sometimes(0.3)
    maps["fleck"] *= sometimes(0.4)
    maps["press"], maps["focus"] = sometimes(0.2).float(), sometimes(0.2).float()
    maps["shine"] = torch.where(sometimes(0.3), 0.35 + 0.65 * maps["shine"], 0.5)
    return style, torch.stack(list(maps.values()), -1)


def lighter(_: Path) -> nn.Module:
    network = Lighter()

    def errors(styles: int, count: int) -> Tensor:
        style, pixels = lit_pixels(styles, count)
        return error(colour(network(style), pixels), shade(style, pixels))

    fit(
        network, 20_000, 6e-3, 0.01, lambda _: errors(64, 48).square().mean((1, 2, 3)).sqrt().mean()
    )
    report("lighter", errors(1000, 100))
    return network


def trained_reader(phrases: Phrases) -> Reader:
    network = Reader(torch.tensor([light for _, light in LIGHTS]))

    def loss(_: int) -> Tensor:
        meaning, colours, material, light, dark = phrases.batch(256)
        made = network(meaning + 0.026 * torch.randn_like(meaning))
        weights = torch.tensor([10, 20, 20, 10])
        return (
            3 * functional.smooth_l1_loss(made[0] * weights, colours * weights, beta=0.2)
            + 0.5 * functional.cross_entropy(made[1], material, label_smoothing=0.05)
            + 0.3 * functional.cross_entropy(made[2], light)
            + 0.3 * functional.binary_cross_entropy_with_logits(made[3][:, 0], dark)
        )

    fit(network, 20_000, 2e-3, 0.1, loss)
    return network


def reader(embedder: Path) -> nn.Module:
    """It is trained twice: without a tenth of the concepts, to be judged on those, and on all."""
    every = concepts()
    unseen = random.sample(every, len(every) // 10)
    phrases = Phrases(embedder, every, 200_000)
    network = trained_reader(phrases.without(unseen))
    seen = [it for it in every if it not in unseen]
    for name, group in [("seen", seen), ("unseen", unseen)]:
        print(f"{len(group)} {name} concepts: {phrases.judge(network, group)}")
    return trained_reader(phrases)


if __name__ == "__main__":
    work, embedder = map(Path, sys.argv[1:3])
    work.mkdir(exist_ok=True)
    named = sys.argv[3:] or ["weaver", "lighter", "reader", "export"]
    for stage in (weaver, lighter, reader):
        if stage.__name__ in named:
            random.seed(0)
            torch.manual_seed(0)
            torch.save(stage(embedder), work / f"{stage.__name__}.pt")
    if "export" in named:
        export(
            *(
                torch.load(work / f"{it}.pt", weights_only=False)
                for it in ("reader", "lighter", "weaver")
            )
        )
