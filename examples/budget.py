# Track each month's spending against your income.
title("Budget")
this_month = today().replace(day=1)
expenses = state([
    {"date": today() - timedelta(days=62), "item": "Rent", "category": "Home", "amount": 1150.0},
    {"date": today() - timedelta(days=58), "item": "Tyres", "category": "Travel", "amount": 310.0},
    {"date": today() - timedelta(days=31), "item": "Rent", "category": "Home", "amount": 1150.0},
    {"date": today() - timedelta(days=31), "item": "Market", "category": "Food", "amount": 342.8},
    {"date": this_month, "item": "Rent", "category": "Home", "amount": 1150.0},
    {"date": this_month, "item": "Train pass", "category": "Travel", "amount": 89.0},
    {"date": today(), "item": "Groceries", "category": "Food", "amount": 286.4},
    {"date": today(), "item": "Concert tickets", "category": "Fun", "amount": 120.0},
])

with sidebar():
    income = number("Monthly income ($)", 3200, min=0, step=100)
    with form("New expense"):
        item = text("Item", required=True)
        amount = number("Amount ($)", 20.0)
        category = select("Category", ["Food", "Home", "Travel", "Fun", "Other"])
        day = date("Date")
        require(amount > 0, "The amount must be above zero.")
        if button("Add expense"):
            expenses.append({"date": day, "item": item, "category": category, "amount": amount})

# The helpers work where the rows are stored, so they stay fast on a large import.
month_end = (this_month + timedelta(days=31)).replace(day=1) - timedelta(days=1)
recent = where(expenses, "date", "between", (this_month, month_end))
spent = total(recent, "amount")

with grid(3):
    metric("Spent this month", spent, format="$")
    metric("Left", income - spent, format="$")
    metric("Spent in all", total(expenses, "amount"), format="$")
progress("Income used", min(spent / income, 1) if income else 0)
if spent > income:
    alert(f"This month is ${spent - income:,.2f} over your income.", "warning")

with grid(2):
    pie_chart("By category", group(expenses, "category", "amount"))
    bar_chart("By month", group(expenses, "date", "amount", period="month"))
table(expenses)
