# See what a mortgage costs each month and over its whole term.
title("Mortgage")

terms, results = columns(2)
with terms:
    with card("Terms"):
        price = number("Home price ($)", 380000)
        down_percent = slider("Down payment (%)", 0, 90, 20)
        yearly_percent = number("Yearly interest rate (%)", 5.5)
        years = int(slider("Term (years)", 5, 40, 30))

loan = price * (1 - down_percent / 100)
rate = yearly_percent / 100 / 12
months = years * 12
payment = loan * rate / (1 - (1 + rate) ** -months) if rate else loan / months
total_interest = payment * months - loan

with results:
    with card("Cost"):
        metric("Monthly payment ($)", round(payment, 2))
        metric("Loan amount ($)", round(loan))
        metric("Total interest ($)", round(total_interest))

balance = loan
schedule = []
for year in range(1, years + 1):
    interest = 0
    for month in range(12):
        interest += balance * rate
        balance += balance * rate - payment
    schedule.append({
        "Year": year,
        "Principal": round(payment * 12 - interest),
        "Interest": round(interest),
        "Balance": round(max(balance, 0)),
    })

balance_tab, breakdown_tab, schedule_tab = tabs(["Balance", "Breakdown", "Schedule"])
with balance_tab:
    line_chart("Balance by year ($)", [(0, round(loan))] + [(row["Year"], row["Balance"]) for row in schedule])
with breakdown_tab:
    pie_chart("Where the money goes", {"Down payment": round(price - loan), "Principal": round(loan), "Interest": round(total_interest)})
with schedule_tab:
    table(schedule)
