# Build a colour harmony and check that text on it is legible.
title("Palette")
# How far each colour lies from the base, in degrees around the colour wheel.
harmonies = {
    "Analogous": [0, 30, 60, -30],
    "Complementary": [0, 180],
    "Split": [0, 150, 210],
    "Triadic": [0, 120, 240],
    "Square": [0, 90, 180, 270],
}


def channels(colour):
    return [int(colour[n:n + 2], 16) / 255 for n in (1, 3, 5)]


def turn(colour, degrees):
    red, green, blue = channels(colour)
    top = max(red, green, blue)
    spread = top - min(red, green, blue)
    if not spread:
        return colour
    if top == red:
        hue = (green - blue) / spread
    elif top == green:
        hue = (blue - red) / spread + 2
    else:
        hue = (red - green) / spread + 4
    sectors = [(n + hue + degrees / 60) % 6 for n in (5, 3, 1)]
    turned = [top - spread * max(0, min(k, 4 - k, 1)) for k in sectors]
    return "#" + "".join([f"{round(255 * channel):02x}" for channel in turned])


def luminance(colour):
    red, green, blue = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels(colour)
    ]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first, second):
    dark, light = sorted([luminance(first), luminance(second)])
    return (light + 0.05) / (dark + 0.05)


with grid(2):
    base = color("Base colour", "#2a7f9e")
    harmony = select("Harmony", list(harmonies), "Square")
colours = [turn(base, degrees) for degrees in harmonies[harmony]]

with grid(len(colours)):
    for colour in colours:
        with card():
            swatch = canvas("Swatch", 240, 120, background=colour)
            swatch.text(80, 60, "Aa", fill="#ffffff", size=44, bold=True)
            swatch.text(160, 60, "Aa", fill="#000000", size=44, bold=True)
            heading(colour)
            for name, ink in [("White", "#ffffff"), ("Black", "#000000")]:
                ratio = contrast(colour, ink)
                kind = "success" if ratio >= 4.5 else "warning" if ratio >= 3 else "error"
                badge(f"{name} {ratio:.2f}", kind)
caption("WCAG AA asks for a contrast of 4.5 for body text, and of 3 for large text.")

lines = [f"  --colour-{n + 1}: {colour};" for n, colour in enumerate(colours)]
code("\n".join([":root {"] + lines + ["}"]), "css")
