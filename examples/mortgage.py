# See what a mortgage costs, and what paying extra saves.
title("Mortgage")

with sidebar("Terms"):
    price = number("Home price ($)", 380000, min=0, step=5000)
    down_percent = slider("Down payment (%)", 0, 90, 20)
    yearly_percent = number("Yearly interest rate (%)", 5.5, min=0, max=30, step=0.1)
    years = slider("Term (years)", 5, 40, 30)
    extra = slider("Extra each month ($)", 0, 2000, 0, step=50)

loan = price * (1 - down_percent / 100)
rate = yearly_percent / 100 / 12
months = years * 12
payment = loan * rate / (1 - (1 + rate) ** -months) if rate else loan / months


def repay(monthly):
    balance = loan
    rows = []
    while balance > 0.01 and len(rows) < years:
        opening, interest = balance, 0
        for month in range(12):
            interest += balance * rate
            balance = max(balance * (1 + rate) - monthly, 0)
        rows.append({
            "Year": len(rows) + 1,
            "Principal": round(opening - balance),
            "Interest": round(interest),
            "Balance": round(balance),
        })
    return rows


schedule = repay(payment + extra)
interest = total(schedule, "Interest")
change = interest - total(repay(payment), "Interest") if extra else None

with grid(3):
    metric("Monthly payment", payment + extra, format="$")
    metric("Total interest", interest, format="$", change=change, lower_is_better=True)
    metric("Paid off in", len(schedule), unit="years")

balance_tab, breakdown_tab, schedule_tab = tabs(["Balance", "Breakdown", "Schedule"])
with balance_tab:
    owed = [(0, round(loan))] + [(row["Year"], row["Balance"]) for row in schedule]
    area_chart("Still owed ($)", owed, x="Year")
with breakdown_tab:
    shares = {"Down payment": round(price - loan), "Principal": round(loan), "Interest": interest}
    pie_chart("Where the money goes", shares)
with schedule_tab:
    table(schedule)
