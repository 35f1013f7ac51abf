"""The procedural light that the painter is taught from: the colour of one pixel of each layer."""

import torch
from materials import step
from torch import Tensor, exp

LAYERS = 5

# A style: deep, pale and accent; the light's colour at the top and at the bottom, and its strength;
# whether the ground is dark; gloss. Colours are sRGB, from 0 to 1.
STYLE = [3, 3, 3, 3, 3, 1, 1, 1]

# A pixel, as docs/display.md gives its maps, each from 0 to 1. `second` and `third` tell apart the
# three roles of a layer. Then come its material, and its place in the frame.
PIXEL = [
    *("second", "third", "distance", "down", "level", "hover", "press", "focus", "clearance"),
    *("tone", "fleck", "shine", "blurred", "x", "y"),
]

# The points that the range of `distance` and of `clearance` stands for.
REACH = 32


def mix(start: Tensor | float, end: Tensor | float, share: Tensor | float) -> Tensor:
    return start + (end - start) * share


def brightness(colour: Tensor) -> Tensor:
    return (colour * torch.tensor([0.3, 0.59, 0.11])).sum(-1, keepdim=True)


class Pixels:
    """Pixels as [style, pixel, PIXEL] under styles as [style, STYLE]."""

    def __init__(self, styles: Tensor, pixels: Tensor) -> None:
        parts = styles[:, None].split(STYLE, -1)
        self.deep, self.pale, self.accent, self.top, self.bottom = parts[:5]
        self.strength, self.dark, self.gloss = parts[5:]
        self.maps = dict(zip(PIXEL, pixels.split(1, -1)))
        self.inside = self.distance * REACH

    def __getattr__(self, name: str) -> Tensor:
        return self.maps[name]

    def lit(self, tone: Tensor, fleck: Tensor) -> Tensor:
        colour = mix(mix(self.deep, self.pale, tone), self.accent, fleck)
        light = mix(self.top, self.bottom, step(0, 1, 0.85 * self.y + 0.15 * self.x))
        tinted = 1.25 * colour * light + 0.2 * light
        return mix(colour, tinted, self.strength) * (1.05 - 0.1 * self.y)

    def shadow(self, depth: Tensor | float, width: float) -> Tensor:
        apart = self.clearance * REACH
        return 1 - depth * exp(-apart / width) * (1 - self.clearance)

    def rim(self, width: float) -> Tensor:
        """Bright along the upper edge, and dark along the lower."""
        return exp(-self.inside / width) * (1 - 2 * self.down)

    def ground(self, clarity: float, dark: float, light: float) -> Tensor:
        """The material through tinted glass, which brings it near one of two brightnesses."""
        seen = self.lit(mix(self.blurred, self.tone, clarity), clarity * self.fleck)
        usual = brightness(self.deep + self.pale) / 2
        smoked = seen * dark / (0.75 * usual + 0.16)
        frosted = 1 - (1 - seen) * (1 - light) / (0.6 * (1 - usual) + 0.25)
        return mix(frosted, smoked + 0.012, self.dark)

    def backdrop(self) -> Tensor:
        shine = 2 * self.shine - 1
        colour = mix(self.lit(self.tone, self.fleck), (shine > 0).float(), 0.85 * shine.abs())
        return colour * self.shadow(mix(0.3, 0.55, self.dark), 13)

    def sheet(self) -> Tensor:
        colour = self.ground(0.5, 0.17, 0.88) + 0.05 * exp(-self.inside / 5)
        return colour * self.shadow(mix(0.1, 0.45, self.dark), 5)

    def panel(self) -> Tensor:
        colour = self.ground(0.3, 0.2, 0.96) + self.dark * (0.035 - 0.03 * self.down)
        return (colour + 0.05 * self.rim(2)) * self.shadow(mix(0.07, 0.35, self.dark), 3)

    def control(self) -> Tensor:
        sunk = exp(-self.inside / 3) * (1 - self.down)
        field = self.ground(0.25, 0.075, 0.98) * (1 - mix(0.11, 0.7, self.dark) * sunk)
        curve = (0.5 - self.down) * (0.05 + 0.07 * self.gloss) + 0.07 * self.rim(1.5)
        button = self.ground(0.8, 0.245, 0.9) + curve * (1 - 2 * self.press)
        track = self.ground(0.4, 0.06, 0.76) + 0.06 * self.down
        colour = mix(mix(field, button, self.second), track, self.third)
        colour = mix(colour, self.accent, 0.12 * self.hover + 0.07 * self.focus + 0.05 * self.press)
        return colour + 0.02 * self.hover

    def highlight(self) -> Tensor:
        grain = 0.3 * (self.tone - self.blurred) + 0.2 * (self.shine - 0.5)
        curve = (0.5 - self.down) * (0.14 + 0.22 * self.gloss) * (1 - 1.8 * self.press)
        light = grain * (1 - 0.7 * self.third) + curve + 0.18 * self.rim(1.5) + 0.16 * self.hover
        light = light + self.second * 0.2 * (self.level - 0.6) + 0.18 * self.third
        light = light + 0.04 * self.focus - 0.12 * self.press
        return self.accent + light * mix(self.accent, 1, 0.45)


def shade(styles: Tensor, pixels: Tensor) -> Tensor:
    """The colours of pixels given as [layer, style, pixel, PIXEL]."""
    layers = [Pixels.backdrop, Pixels.sheet, Pixels.panel, Pixels.control, Pixels.highlight]
    return torch.stack([paint(Pixels(styles, it)) for paint, it in zip(layers, pixels)])
