# Tick off daily habits and keep your streaks going.
title("Habits")
habits = state([
    {"name": "Walk outside", "days": [today() - timedelta(days=n) for n in [0, 1, 2, 3, 5, 6]]},
    {"name": "Read ten pages", "days": [today() - timedelta(days=n) for n in [1, 2, 4, 6]]},
    {"name": "Stretch", "days": [today() - timedelta(days=n) for n in [0, 1, 3]]},
])
weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
week = [today() - timedelta(days=6 - n) for n in range(7)]


def streak(days):
    # Today is not over yet, so leaving it unticked does not break a streak.
    last = today() if today() in days else today() - timedelta(days=1)
    length = 0
    while last - timedelta(days=length) in days:
        length += 1
    return length


today_tab, manage_tab = tabs(["Today", "Manage"])
with today_tab:
    checklist, chart = columns(2)
    with checklist:
        with card("Checklist"):
            for habit in habits:
                was_done = today() in habit["days"]
                if checkbox(habit["name"], was_done) != was_done:
                    other_days = [day for day in habit["days"] if day != today()]
                    habit["days"] = other_days if was_done else other_days + [today()]
            done = len([habit for habit in habits if today() in habit["days"]])
            progress("Done today", done / len(habits) if habits else 0)
    with chart:
        bar_chart("Last seven days", {weekdays[day.weekday()]: len([habit for habit in habits if day in habit["days"]]) for day in week})
    table([{"Habit": habit["name"], "Streak (days)": streak(habit["days"]), "Total days": len(habit["days"])} for habit in habits])
with manage_tab:
    name = text("New habit").strip()
    if button("Add habit") and name:
        habits.append({"name": name, "days": []})
    for habit in habits:
        if button(f"Remove {habit['name']}"):
            habits.remove(habit)
