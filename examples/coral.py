# A small network grows coral from its own last picture. Draw on it to sow more.
title("Coral")
ticks = state(0)
reefs = state(0)

left, right = columns(2)
with left:
    shape = slider("From spots to a maze", 0, 100, 60)
with right:
    colour = color("Colour", "#ff7f6a")
growing = toggle("Growing", True)
if timer(0.04, running=growing):
    ticks += 1

frame("coral", "Reef", 480, 360, feedback=True, step=ticks, restart=reefs, shape=shape / 100, colour=colour)

if button("Start again", primary=False):
    reefs += 1
