# Track a month's spending against your income.
title("Budget")
expenses = state([
    {"Item": "Rent", "Category": "Home", "Amount": 1150},
    {"Item": "Groceries", "Category": "Food", "Amount": 286.4},
    {"Item": "Train pass", "Category": "Transport", "Amount": 89},
    {"Item": "Electricity", "Category": "Home", "Amount": 74.2},
    {"Item": "Concert tickets", "Category": "Fun", "Amount": 120},
])

income = number("Monthly income ($)", 3200)
spent = sum(row["Amount"] for row in expenses)
spent_column, left_column = columns(2)
with spent_column:
    metric("Spent ($)", round(spent, 2))
with left_column:
    metric("Left ($)", round(income - spent, 2))
progress("Income used", min(spent / income, 1) if income > 0 else 0)

form, chart = columns(2)
with form:
    with card("New expense"):
        item = text("Item")
        category = select("Category", ["Food", "Home", "Transport", "Fun", "Other"])
        amount = number("Amount ($)", 20)
        if button("Add expense"):
            expenses.append({"Item": item.strip() or category, "Category": category, "Amount": amount})
        if button("Remove last expense") and expenses:
            expenses.pop()
with chart:
    totals = {}
    for row in expenses:
        totals[row["Category"]] = totals.get(row["Category"], 0) + row["Amount"]
    pie_chart("Spending by category", totals)

heading("Expenses")
table(expenses)
