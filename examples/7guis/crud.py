# Create, read, update and delete the names in a list.
title("CRUD")
people = state([
    {"surname": "Emil", "name": "Hans"},
    {"surname": "Mustermann", "name": "Max"},
    {"surname": "Tisch", "name": "Roman"},
])

left, right = columns(2)
with left:
    prefix = text("Filter prefix").lower()
    matches = [row for row in people if row["surname"].lower().startswith(prefix)]
    person = table(matches, ["surname", "name"], label="People", select=True, editable=False)
with right:
    name = text("Name", person["name"] if person else "")
    surname = text("Surname", person["surname"] if person else "")
    if button("Create"):
        people.append({"surname": surname, "name": name})
    if button("Update", disabled=not person):
        person["name"] = name
        person["surname"] = surname
    if button("Delete", disabled=not person):
        people.remove(person)
