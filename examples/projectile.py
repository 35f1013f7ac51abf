# Launch a ball and find the angle that throws it farthest.
title("Projectile motion")
markdown("""
A thrown ball does two things at once. **Sideways** it keeps a steady speed, while **upwards**
gravity slows it, stops it and pulls it back. Without air, it lands at `v² × sin(2 × angle) / g`.
""")
flown = state(0.0)
flying = state(False)
gravities = {"Earth": 9.81, "Mars": 3.71, "Moon": 1.62}

with sidebar("Launch"):
    angle = slider("Angle (degrees)", 5, 85, 60)
    speed = slider("Speed (m/s)", 5, 30, 25)
    gravity = gravities[radio("Place", list(gravities))]
    if button("Launch"):
        flown = 0.0
        flying = True

across = speed * math.cos(math.radians(angle))
up = speed * math.sin(math.radians(angle))
duration = 2 * up / gravity
flown += timer(0.04, flying)
if flying and flown >= duration:
    flying = False


def reach(degrees):
    return speed ** 2 * math.sin(math.radians(2 * degrees)) / gravity


# The field is as long as the longest possible throw, so that every throw fits.
length = 30 ** 2 / gravity


def position(seconds):
    height = up * seconds - gravity * seconds ** 2 / 2
    return 30 + across * seconds * 500 / length, 270 - height * 500 / length


field = canvas("Field", 560, 300)
field.rect(0, 270, 560, 30, fill="wash")
mark = 20 if length < 100 else 50 if length < 300 else 100
for metres in range(0, int(length) + 1, mark):
    field.text(30 + metres * 500 / length, 286, f"{metres} m", fill="muted", size=12)
for n in range(31):
    x, y = position(duration * n / 30)
    field.circle(x, y, 1.5, fill="muted")
shown = min(flown, duration) if flying or not flown else duration
field.path([position(shown * n / 40) for n in range(41)], stroke="accent", thickness=3)
x, y = position(shown)
field.circle(x, y, 7, fill="accent")

with grid(3):
    metric("Range", reach(angle), unit="m", format=".1f")
    metric("Highest point", up ** 2 / (2 * gravity), unit="m", format=".1f")
    metric("Time in the air", duration, unit="s", format=".1f")
ranges = [(degrees, round(reach(degrees), 1)) for degrees in range(0, 91, 5)]
line_chart("Range at each angle", ranges, x="Angle (degrees)", y="Range (m)")

with card("Check your understanding"):
    answer = radio("Which angle lands where 30° does?", ["15°", "45°", "60°"], required=True)
    if answer == "60°":
        alert("Right. Angles that add up to 90° have the same range.", "success")
    elif answer:
        alert("Not quite. Look for the mirror image of 30° in the chart.", "warning")
