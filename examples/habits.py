# Tick off daily habits and keep your streaks going.
title("Habits")
style(accent="#16a34a")


def ago(days):
    return today() - timedelta(days=days)


habits = state([
    {"name": "Walk outside", "days": [ago(n) for n in [0, 1, 2, 3, 5, 6, 7, 9, 10, 12, 13]]},
    {"name": "Read ten pages", "days": [ago(n) for n in [1, 2, 4, 6, 7, 8, 11]]},
    {"name": "Stretch", "days": [ago(n) for n in [0, 1, 3, 8, 9]]},
])


def streak(days):
    # Today is not over yet, so leaving it unticked does not break a streak.
    start = 0 if today() in days else 1
    length = 0
    while ago(start + length) in days:
        length += 1
    return length


def kept_on(day):
    return len([habit for habit in habits if day in habit["days"]])


progress("Done today", kept_on(today()) / len(habits) if habits else 0)
with grid(3):
    for habit in habits:
        with card():
            was_done = today() in habit["days"]
            if checkbox(habit["name"], was_done) != was_done:
                others = [day for day in habit["days"] if day != today()]
                habit["days"] = others if was_done else others + [today()]
            strip = canvas(f"Two weeks of {habit['name']}", 280, 20, background="surface")
            for n in range(14):
                fill = "accent" if ago(13 - n) in habit["days"] else "wash"
                strip.rect(n * 20 + 2, 2, 16, 16, fill=fill, radius=4)
            length = streak(habit["days"])
            badge(f"{length}-day streak" if length else "No streak", "success" if length else None)

bar_chart("Habits kept each day", {ago(n): kept_on(ago(n)) for n in range(13, -1, -1)})

with expander("Add or remove habits", open=not habits):
    with form():
        name = text("New habit", required=True).strip()
        require(name not in column(habits, "name"), "That habit is on the list already.")
        if button("Add habit"):
            habits.append({"name": name, "days": []})
    for habit in habits:
        if button(f"Remove {habit['name']}"):
            habits.remove(habit)
