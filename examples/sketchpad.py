# Draw freehand, in any colour and with any brush.
title("Sketchpad")
wave = [(x, round(300 + 14 * math.sin(x / 28))) for x in range(60, 581, 10)]
sun = [(round(450 + 44 * math.cos(n / 5)), round(130 + 44 * math.sin(n / 5))) for n in range(33)]
hills = [(90, 260), (200, 110), (270, 200), (310, 160), (390, 260)]
strokes = state([
    {"colour": "#f59e0b", "size": 6, "points": sun},
    {"colour": "#475569", "size": 6, "points": hills},
    {"colour": "#0ea5e9", "size": 6, "points": wave},
])
paper = "#fffdf7"

with grid(3):
    tool = radio("Tool", ["Brush", "Eraser"])
    colour = color("Colour", "#e11d48", disabled=tool == "Eraser")
    size = slider("Brush size", 1, 40, 6)

# The paper keeps its colour in the dark theme, so a drawing always looks the same.
sheet = canvas("Paper", 640, 380, background=paper)
if sheet.click:
    ink = colour if tool == "Brush" else paper
    strokes.append({"colour": ink, "size": size, "points": [sheet.click]})
if sheet.drag and strokes:
    points = strokes[-1]["points"]
    # Leaving out tiny moves keeps the drawing small.
    if math.dist(points[-1], sheet.drag) >= 2:
        points.append(sheet.drag)

for stroke in strokes:
    x, y = stroke["points"][0]
    sheet.circle(x, y, stroke["size"] / 2, fill=stroke["colour"])
    sheet.path(stroke["points"], stroke=stroke["colour"], thickness=stroke["size"])

if button("Remove last stroke", primary=False, disabled=not strokes):
    strokes.pop()
if button("Clear", disabled=not strokes):
    strokes = []
caption(f"Strokes: {len(strokes)}")
