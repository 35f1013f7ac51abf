# Know what is on the shelves and what to order next.
title("Workshop inventory")
style(accent="#0d9488")
stock = state([
    {"item": "Wood screws", "shelf": "Fixings", "count": 340, "minimum": 100, "price": 0.06},
    {"item": "Brass hinges", "shelf": "Fixings", "count": 6, "minimum": 12, "price": 3.4},
    {"item": "Oak boards", "shelf": "Timber", "count": 14, "minimum": 5, "price": 28.0},
    {"item": "Birch plywood", "shelf": "Timber", "count": 2, "minimum": 4, "price": 46.5},
    {"item": "Linseed oil", "shelf": "Finishes", "count": 5, "minimum": 2, "price": 11.9},
    {"item": "Sandpaper", "shelf": "Finishes", "count": 48, "minimum": 20, "price": 0.8},
])

with sidebar("Filters"):
    query = text("Find", placeholder="Any word")
    shelves = multiselect("Shelves", distinct(stock, "shelf"))
    only_low = toggle("Only low stock")

low = [row for row in stock if row["count"] < row["minimum"]]
rows = search(low if only_low else stock, query)
if shelves:
    rows = where(rows, "shelf", "in", shelves)

with grid(3):
    metric("Items", len(stock))
    metric("Running low", len(low))
    metric("Stock value", sum(row["count"] * row["price"] for row in stock), format="$")
if low:
    alert("Time to order: " + ", ".join(column(low[:8], "item")), "warning")

chosen = table(order(rows, "item"), label="Stock", select=True)
if chosen:
    with card(chosen["item"]):
        missing = chosen["minimum"] - chosen["count"]
        if missing > 0:
            badge(f"{missing} below the minimum", "warning")
        else:
            badge("In stock", "success")
        quantity = number("Quantity", 1, min=1, step=1)
        if button("Put in"):
            chosen["count"] += quantity
        if button("Take out", disabled=quantity > chosen["count"]):
            chosen["count"] -= quantity
else:
    caption("Select a row to put stock in or take it out.")
if button("New item"):
    go("Add an item")

with dialog("Add an item"):
    with form():
        item = text("Item", required=True)
        shelf = text("Shelf", required=True)
        count = number("Count", 1, min=0)
        minimum = number("Minimum", 0, min=0, help="With fewer than this, it is running low.")
        price = number("Price ($)", 0.0, min=0)
        if button("Add item"):
            stock.append(
                {"item": item, "shelf": shelf, "count": count, "minimum": minimum, "price": price}
            )
            back()
