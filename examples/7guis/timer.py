# Fill a gauge over a duration that you can change as it runs.
title("Timer")
style(size="column")
elapsed = state(0.0)

# The gauge stands above the slider, but needs its value first.
gauge = columns(1)[0]
duration = slider("Duration", 0, 30, 15)
passed = timer(0.1, running=elapsed < duration)
if passed:
    elapsed = min(elapsed + passed, duration)
if button("Reset"):
    elapsed = 0.0

with gauge:
    progress("Elapsed time", min(elapsed / duration, 1) if duration else 1)
    metric("Seconds", elapsed, format=".1f")
