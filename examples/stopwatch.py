# Time anything, lap by lap.
title("Stopwatch")
style(size="column")
elapsed = state(0.0)
running = state(False)
laps = state([])
elapsed += timer(0.1, running)


def clock(seconds):
    tenths = round(seconds * 10)
    return f"{tenths // 600:02}:{tenths % 600 / 10:04.1f}"


def on_dial(second, radius):
    angle = second / 60 * math.tau
    return 240 + radius * math.sin(angle), 130 - radius * math.cos(angle)


dial = canvas("Dial", 480, 260)
for second in range(60):
    x, y = on_dial(second, 96 if second % 5 == 0 else 104)
    x2, y2 = on_dial(second, 112)
    dial.line(x, y, x2, y2, stroke="accent" if second < elapsed % 60 else "muted", thickness=2)
x, y = on_dial(elapsed, 86)
dial.circle(x, y, 4, fill="accent")
dial.text(240, 130, clock(elapsed), size=36, bold=True)

this_lap = elapsed - sum(laps)
if button("Stop" if running else "Start", primary=True):
    running = not running
if button("Lap", disabled=not running):
    laps.append(round(this_lap, 1))
if button("Reset", disabled=running or not elapsed):
    elapsed = 0.0
    laps = []

with grid(2):
    metric("This lap", clock(max(this_lap, 0)))
    metric("Fastest lap", clock(min(laps)) if laps else None)
if laps:
    rows = [
        {"Lap": n + 1, "Time": clock(lap), "Total": clock(sum(laps[:n + 1]))}
        for n, lap in enumerate(laps)
    ]
    table(rows[::-1], label="Laps")
