# Clear the field without stepping on a mine.
title("Minesweeper")
style(size="column")
width, height, size, mine_count = 14, 9, 40, 16
cells = [(x, y) for x in range(width) for y in range(height)]
inks = ["#3b82f6", "#16a34a", "#ef4444", "#a855f7"]
mines = state(set())
opened = state(set())
flags = state(set())


def around(cell):
    x, y = cell
    block = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    return [(x, y) for x, y in block if 0 <= x < width and 0 <= y < height]


def mines_near(cell):
    return len([near for near in around(cell) if near in mines])


def cell_at(point):
    return min(int(point[0] // size), width - 1), min(int(point[1] // size), height - 1)


lost = bool(opened & mines)
won = not lost and len(opened) == len(cells) - mine_count
with grid(2):
    metric("Mines left", 0 if won else mine_count - len(flags))
    metric("Cleared", len(opened - mines), unit=f"of {len(cells) - mine_count}")

board = canvas("Field", width * size, height * size)
if board.click and not (won or lost) and cell_at(board.click) not in flags:
    waiting = [cell_at(board.click)]
    if not mines:
        # The mines are laid after the first click, so that it is always safe.
        safe = around(waiting[0])
        mines = set(random.sample([cell for cell in cells if cell not in safe], mine_count))
    while waiting:
        cell = waiting.pop()
        if cell not in opened:
            opened.add(cell)
            flags.discard(cell)
            if not mines_near(cell):
                waiting.extend(around(cell))
if board.right_click and not (won or lost) and cell_at(board.right_click) not in opened:
    flags = flags ^ {cell_at(board.right_click)}

for cell in cells:
    x, y = (cell[0] + 0.5) * size, (cell[1] + 0.5) * size
    if lost and cell in mines:
        board.circle(x, y, 10, fill="#ef4444" if cell in opened else "text")
    elif cell not in opened:
        board.rect(x - 18, y - 18, 36, 36, fill="#818cf899", radius=6, hover="#818cf8dd")
        if cell in flags or won:
            board.line(x - 6, y - 10, x - 6, y + 11, stroke="text", thickness=2)
            board.path([(x - 5, y - 11), (x + 10, y - 5), (x - 5, y + 1)], fill="#ef4444")
    elif count := mines_near(cell):
        board.text(x, y, str(count), fill=inks[min(count, 4) - 1], size=20, bold=True)

if won:
    alert("The field is clear. You win!", "success")
elif lost:
    alert("That was a mine.", "error")
else:
    caption("Click to dig, right-click to flag. A number counts the mines that touch it.")
if button("New game"):
    mines, opened, flags = set(), set(), set()
