# Draw circles and resize them, with undo and redo.
title("Circle drawer")
style(size="column")
# The drawing is the list of changes played in order, so undo only moves the last one aside.
changes = state([])
undone = state([])
adjusting = state(None)

circles = {}
for change in changes:
    circles[change["centre"]] = change["diameter"]


def circle_at(point):
    hits = [centre for centre in circles if math.dist(centre, point) <= circles[centre] / 2]
    return min(hits, key=lambda centre: math.dist(centre, point)) if hits else None


if button("Undo circle", disabled=not changes):
    undone.append(changes.pop())
if button("Redo circle", disabled=not undone):
    changes.append(undone.pop())

board = canvas("Circles", 480, 300)
for (x, y), diameter in circles.items():
    board.circle(x, y, diameter / 2, stroke="text", hover="muted")
caption("Click to add a circle. Right-click one to adjust its diameter.")
metric("Circles drawn", len(circles))

if board.click and not circle_at(board.click):
    changes.append({"centre": board.click, "diameter": 40})
    undone = []
if board.right_click and circle_at(board.right_click):
    adjusting = {"centre": circle_at(board.right_click), "changed": False}
    go("Adjust diameter")

with dialog("Adjust diameter"):
    if adjusting and adjusting["centre"] in circles:
        centre = adjusting["centre"]
        caption(f"The circle at ({centre[0]:.0f}, {centre[1]:.0f})")
        diameter = slider("Diameter", 4, 200, circles[centre])
        if diameter != circles[centre]:
            # Each move of the slider replaces the last, so that the dialog makes one change.
            if adjusting["changed"]:
                changes.pop()
            changes.append({"centre": centre, "diameter": diameter})
            adjusting["changed"] = True
            undone = []
    if button("Done"):
        back()
