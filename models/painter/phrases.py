"""The data recipe for the reader: phrases put together from the lexicon, and what each should look like."""

import copy
import random
from dataclasses import dataclass, replace
from pathlib import Path

import onnxruntime
import torch
from materials import MATERIALS
from networks import Reader, to_oklab
from tokenizers import Tokenizer
from torch import Tensor

LEXICON = Path(__file__).with_name("lexicon")
CONCEPTS = ["nature", "culture", "things", "scenes"]

# Ways to name each light, and its colour at the top, its colour at the bottom and its strength.
LIGHTS = [
    ("", [0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.0]),
    ("at dusk|at twilight|in the evening|at nightfall", [0.36, 0.25, 0.62, 1, 0.58, 0.3, 0.7]),
    ("at sunset|at sundown|at golden hour", [0.85, 0.36, 0.5, 1, 0.75, 0.3, 0.6]),
    ("at dawn|at sunrise|in the morning|at daybreak", [0.7, 0.75, 1, 1, 0.78, 0.65, 0.55]),
    ("at night|at midnight|after dark|in the dark", [0.14, 0.2, 0.48, 0.2, 0.28, 0.5, 0.78]),
    ("by moonlight|under the moon|in moonlight", [0.6, 0.72, 1, 0.16, 0.22, 0.45, 0.75]),
    ("by candlelight|by firelight|by lamplight", [0.28, 0.14, 0.08, 1, 0.62, 0.25, 0.75]),
    ("in the sun|at noon|in sunlight|in summer", [1, 0.97, 0.8, 0.9, 0.82, 0.65, 0.4]),
    ("in fog|in the mist|in the rain|in winter", [0.82, 0.88, 0.96, 0.55, 0.62, 0.72, 0.55]),
    ("in neon light|under neon lights|under stage lights", [0.15, 0.6, 1, 1, 0.2, 0.75, 0.65]),
    ("under water|underwater|under the sea", [0.35, 0.85, 0.95, 0.05, 0.25, 0.5, 0.7]),
]

# The lights that make the ground dark, and those that make it light.
DARKENING, BRIGHTENING = {1, 4, 5, 6, 9, 10}, {3, 7}

FINISHES = {
    "smooth": "smooth|glossy|gradient",
    "brushed": "brushed|metallic",
    "hammered": "hammered|dimpled|embossed",
    "wood": "wooden|wood-grained",
    "marble": "marbled|veined",
    "stone": "speckled|rough|gritty",
    "paper": "papery|matte",
    "cloth": "woven|knitted",
    "silk": "silky|polished|flowing",
    "water": "rippling|liquid|wet",
    "waves": "wavy",
    "clouds": "cloudy|smoky|misty",
    "stars": "starry|cosmic",
    "aurora": "glowing|shimmering",
    "lava": "molten|cracked",
    "foliage": "leafy|mossy|dappled",
    "ice": "frozen|frosted|icy",
    "grid": "gridded|wireframe",
    "stripes": "striped",
    "dots": "dotted|spotted",
    "tiles": "tiled",
    "terrazzo": "flecked|sprinkled",
    "rust": "rusty|weathered|tarnished",
    "contours": "swirling|banded",
    "plaid": "checked|checkered",
    "bokeh": "sparkling|glittering",
    "hills": "layered",
    "grass": "furry|grassy",
}

# The lightness that the deep and pale colours move to, how far, a factor of chroma, and the ground.
TONES = [
    ("dark|deep|gloomy", 0.15, 0.4, 0.9, True),
    ("pale|pastel|light|soft", 0.97, 0.5, 0.7, False),
    ("vivid|bright|bold", 0.65, 0.1, 1.35, None),
    ("muted|faded|dusty|old", 0.6, 0.15, 0.55, None),
]

FRAMES = ["{}"] * 12 + [
    "a {} look",
    "like {}",
    "{} theme",
    "{} style",
    "the {}",
    "a {}",
    "{} colours",
]

PLACES = ["{} in {}", "{} on {}", "{} over {}", "{} of {}", "{} under {}"]


@dataclass(frozen=True, eq=False)
class Look:
    words: str
    # Deep, pale and accent, in Oklab.
    colours: Tensor
    material: str
    is_dark: bool
    light: int = 0


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (LEXICON / f"{name}.tsv").read_text("utf-8").splitlines()]


def oklab(*hexes: str) -> Tensor:
    return to_oklab(torch.tensor([list(bytes.fromhex(it[1:])) for it in hexes]) / 255)


def concepts() -> list[Look]:
    """A word that is in several rows belongs to the first."""
    looks, taken = [], set()
    for words, material, *colours, ground in (row for it in CONCEPTS for row in rows(it)):
        if names := [it for it in words.split(", ") if it not in taken]:
            looks.append(Look("|".join(names), oklab(*colours), material, ground == "dark"))
            taken.update(names)
    return looks


def plain_colours() -> list[Look]:
    looks = []
    for name, code in rows("colours"):
        colours = oklab(code, code, code)
        middle = colours[0, 0].item()
        is_dark = middle < 0.56
        accent = max(middle + 0.22, 0.7) if is_dark else min(middle - 0.06, 0.58)
        colours[:, 0] = torch.tensor([max(middle - 0.14, 0.12), min(middle + 0.14, 0.97), accent])
        colours[1, 1:] *= 0.85
        looks.append(Look(name, colours, "smooth", is_dark))
    return looks


def one_of(words: str) -> str:
    return random.choice(words.split("|"))


def vocabulary() -> list[str]:
    """The words that the phrases are made of, but for those that are only in long names."""
    names = [
        name
        for it in concepts() + plain_colours()
        for name in it.words.split("|")
        if name.count(" ") < 2
    ]
    names += FINISHES.values()
    text = " ".join(names + [it[0] for it in LIGHTS] + [it[0] for it in TONES])
    return sorted(set(text.replace("|", " ").replace("-", " ").split()))


def joined(first: Look, second: Look, is_colour: bool) -> Look:
    """A thing in another's colours, two things side by side, or one in the setting of another."""
    names, kind = (one_of(first.words), one_of(second.words)), random.random()
    if kind < 0.6:
        colours = torch.lerp(second.colours, first.colours, 0.92 if is_colour else 0.62)
        if is_colour:
            colours[2] = torch.lerp(colours[2], second.colours[2], 0.25)
        is_dark = first.is_dark if is_colour else bool(colours[:2, 0].mean() < 0.58)
        return Look(" ".join(names), colours, second.material, is_dark)
    if kind < 0.8 or is_colour:
        colours = torch.stack([*first.colours[:2], second.colours[1]])
        return replace(first, words=" and ".join(names), colours=colours)
    colours = torch.stack([*second.colours[:2], first.colours[2]])
    colours = torch.lerp(colours, first.colours, 0.35)
    return replace(second, words=random.choice(PLACES).format(*names), colours=colours)


def varied(look: Look) -> Look:
    """With a finish, a tone or a light, or none."""
    if random.random() < 0.22:
        material, words = random.choice(list(FINISHES.items()))
        look = replace(look, words=f"{one_of(words)} {look.words}", material=material)
    if random.random() < 0.14:
        words, lightness, share, chroma, is_dark = random.choice(TONES)
        colours = look.colours * torch.tensor([1, chroma, chroma])
        colours[:2, 0] += (lightness - colours[:2, 0]) * share
        is_dark = look.is_dark if is_dark is None else is_dark
        look = Look(f"{one_of(words)} {look.words}", colours, look.material, is_dark)
    if random.random() < 0.25:
        light = random.randrange(1, len(LIGHTS))
        is_dark = light in DARKENING or (look.is_dark and light not in BRIGHTENING)
        look = replace(
            look, words=f"{look.words} {one_of(LIGHTS[light][0])}", light=light, is_dark=is_dark
        )
    return replace(look, words=random.choice(FRAMES).format(look.words))


class Phrases:
    def __init__(self, embedder: Path, things: list[Look], count: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(embedder / "tokenizer.json"))
        self.tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(embedder / "onnx/model_quantized.onnx", options)
        taken = {name for it in things for name in it.words.split("|")}
        colours = [it for it in plain_colours() if it.words not in taken]
        # Each phrase, and the concepts that it is made of.
        made = [
            (replace(it, words=name), {it})
            for it in things + colours
            for name in it.words.split("|")
        ] * 3
        while len(made) < count:
            first, second = (
                random.choice(colours if random.random() < share else things)
                for share in (0.25, 0.1)
            )
            if random.random() < 0.4:
                made.append((varied(joined(first, second, first in colours)), {first, second}))
            else:
                made.append((varied(replace(first, words=one_of(first.words))), {first}))
        looks, self.sources = zip(*made)
        meanings = {words: self.meaning(words) for words in {it.words for it in looks}}
        wanted = torch.stack([it.colours for it in looks])
        self.columns = [
            torch.stack([meanings[it.words] for it in looks]),
            torch.cat([wanted, wanted[..., 1:].norm(dim=-1, keepdim=True)], -1),
            torch.tensor([list(MATERIALS).index(it.material) for it in looks]),
            torch.tensor([it.light for it in looks]),
            torch.tensor([float(it.is_dark) for it in looks]),
        ]

    def meaning(self, words: str) -> Tensor:
        ids = torch.tensor([self.tokenizer.encode(words).ids]).numpy()
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        total = torch.from_numpy(self.session.run(None, inputs)[0]).sum((0, 1))
        return total / total.norm()

    def without(self, things: list[Look]) -> "Phrases":
        kept = torch.tensor([it.isdisjoint(things) for it in self.sources])
        fewer = copy.copy(self)
        fewer.columns = [it[kept] for it in self.columns]
        return fewer

    def batch(self, size: int) -> list[Tensor]:
        chosen = torch.randint(len(self.columns[0]), (size,))
        return [it[chosen] for it in self.columns]

    def judge(self, reader: Reader, things: list[Look]) -> str:
        """How near the reader comes to each concept's row, and how near another concept's row does."""
        style, material = reader.style(
            torch.stack([self.meaning(it.words.split("|")[0]) for it in things])
        )
        colours = torch.stack([it.colours for it in things])
        materials = torch.tensor([list(MATERIALS).index(it.material) for it in things])
        darks = torch.tensor([it.is_dark for it in things])
        read = to_oklab(style[:, :9].reshape(-1, 3, 3)), material, style[:, -2] > 0
        order = torch.randperm(len(things))
        return "; by chance, ".join(
            f"colours {(it[0] - colours).norm(dim=-1).mean():.3f} apart in Oklab, the same material "
            f"{(it[1] == materials).float().mean():.0%}, the same ground {(it[2] == darks).float().mean():.0%}"
            for it in (read, (colours[order], materials[order], darks[order]))
        )
