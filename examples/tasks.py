# Keep a list of tasks, grouped by priority.
title("Tasks")
tasks = state([
    {"name": "Renew passport", "priority": "Now", "done": False},
    {"name": "Pay the water bill", "priority": "Now", "done": True},
    {"name": "Book a bike service", "priority": "Soon", "done": False},
    {"name": "Return library books", "priority": "Soon", "done": True},
    {"name": "Repot the fern", "priority": "Later", "done": False},
])
priorities = ["Now", "Soon", "Later"]

finished = len([task for task in tasks if task["done"]])
open_column, done_column = columns(2)
with open_column:
    metric("Open", len(tasks) - finished)
with done_column:
    metric("Done", finished)
progress("Completed", finished / len(tasks) if tasks else 0)

for column, group in zip(columns(3), priorities):
    with column:
        with card(group):
            members = [task for task in tasks if task["priority"] == group]
            for task in members:
                task["done"] = checkbox(task["name"], task["done"])
            if not members:
                show("Nothing here")
if button("Clear completed"):
    tasks = [task for task in tasks if not task["done"]]

with card("New task"):
    name = text("Task").strip()
    priority = select("Priority", priorities)
    if button("Add task") and name:
        tasks.append({"name": name, "priority": priority, "done": False})
