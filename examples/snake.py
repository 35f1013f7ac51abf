# Steer with the arrow keys, eat, and do not bite yourself.
title("Snake")
style(accent="#16a34a", size="column")
width, height, cell = 24, 15, 24
moves = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
hatchling = [(6, 7), (5, 7), (4, 7)]

snake = state(list(hatchling))
direction = state("right")
food = state((10, 7))
status = state("ready")
best = state(0)

with grid(2):
    metric("Score", max(len(snake) - len(hatchling), 0))
    metric("Best", best)
board = canvas("Board", width * cell, height * cell)
pressed = button("Pause" if status == "playing" else "Play")
caption("The arrow keys steer. Space pauses.")


def ahead(way):
    return snake[0][0] + moves[way][0], snake[0][1] + moves[way][1]


if pressed or board.key == "space":
    if status == "over" or not snake:
        snake, direction, food = list(hatchling), "right", (10, 7)
    status = "ready" if status == "playing" else "playing"
if board.key in moves and status != "over" and snake:
    status = "playing"
    # Testing the neck, not the direction, stops two quick turns from reversing the snake.
    if ahead(board.key) != snake[1]:
        direction = board.key

if timer(0.14, status == "playing"):
    head = ahead(direction)
    if head in snake[:-1] or not (0 <= head[0] < width and 0 <= head[1] < height):
        status = "over"
    elif head == food:
        snake.insert(0, head)
        best = max(best, len(snake) - len(hatchling))
        free = [(x, y) for x in range(width) for y in range(height) if (x, y) not in snake]
        food = random.choice(free or [head])
    else:
        snake = [head] + snake[:-1]

board.circle((food[0] + 0.5) * cell, (food[1] + 0.5) * cell, 9, fill="#ef4444")
for x, y in snake:
    board.rect(x * cell + 1, y * cell + 1, cell - 2, cell - 2, fill="accent", radius=6)
if snake:
    board.circle((snake[0][0] + 0.5) * cell, (snake[0][1] + 0.5) * cell, 4, fill="surface")
if status != "playing":
    message = "Game over" if status == "over" else "Ready"
    board.rect(width * cell / 2 - 110, 50, 220, 84, fill="surface", stroke="wash", radius=12)
    board.text(width * cell / 2, 80, message, size=30, bold=True)
    board.text(width * cell / 2, 112, "Press Space to play", fill="muted", size=15)
