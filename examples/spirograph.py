# Roll one gear inside another and draw the pen's path.
title("Spirograph")
gears = state({"ring": 96, "wheel": 44, "pen": 70})

with sidebar("Gears"):
    gears["ring"] = slider("Ring teeth", 72, 120, gears["ring"])
    gears["wheel"] = slider("Wheel teeth", 10, 64, gears["wheel"])
    gears["pen"] = slider("Pen offset (%)", 10, 150, gears["pen"])
    ink = color("Ink", "#d946ef")
    echo = toggle("Second pen", True)
    if button("Surprise me"):
        gears["wheel"] = random.randint(10, 64)
        gears["pen"] = random.randint(50, 130)

ring, wheel = gears["ring"], gears["wheel"]
# The path closes once the same two teeth meet again.
petals = ring // math.gcd(ring, wheel)
turns = wheel // math.gcd(ring, wheel)
arm = ring - wheel
reach = wheel * gears["pen"] / 100


def trace(radius):
    scale = radius / (arm + reach)
    steps = min(60 * petals, 3000)
    points = []
    for step in range(steps + 1):
        angle = math.tau * turns * step / steps
        spin = angle * arm / wheel
        x = arm * math.cos(angle) + reach * math.cos(spin)
        y = arm * math.sin(angle) - reach * math.sin(spin)
        points.append((320 + scale * x, 220 + scale * y))
    return points


drawing = canvas("Drawing", 640, 440)
if echo:
    drawing.path(trace(130), stroke="accent", thickness=1)
drawing.path(trace(200), stroke=ink, thickness=1.2)
with grid(2):
    metric("Petals", petals)
    metric("Turns to close", turns)
