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

finished = len(where(tasks, done=True))
with grid(2):
    metric("Open", len(tasks) - finished)
    metric("Done", finished)
progress("Completed", finished / len(tasks) if tasks else 0)

with grid(3):
    for priority in priorities:
        with card(priority):
            members = where(tasks, priority=priority)
            for task in members:
                task["done"] = checkbox(task["name"], task["done"])
            if not members:
                caption("Nothing here")
if button("Clear completed", primary=False, disabled=not finished):
    tasks = where(tasks, done=False)

with form("New task"):
    name = text("Task", placeholder="What needs doing?", required=True)
    urgency = radio("Priority", priorities)
    if button("Add task"):
        tasks.append({"name": name.strip(), "priority": urgency, "done": False})
