# Log water samples and see how the readings spread.
title("Lab log")
style(accent="#0284c7")
examples = [
    ("Inlet", 9.5, 7.6), ("Pond", 14.0, 7.2), ("Outlet", 16.5, 6.9), ("Inlet", 11.0, 7.4),
    ("Pond", 15.5, 7.1), ("Outlet", 19.0, 6.4), ("Inlet", 10.0, 7.8), ("Pond", 13.0, 7.3),
    ("Outlet", 18.0, 6.8), ("Inlet", 12.5, 7.3), ("Pond", 17.0, 7.0), ("Outlet", 15.0, 7.2),
]
readings = state([
    {"date": today() - timedelta(days=4 - n // 3), "time": f"{9 + n % 3:02}:30", "site": site,
     "celsius": celsius, "pH": ph}
    for n, (site, celsius, ph) in enumerate(examples)
])

with sidebar():
    with form("New reading"):
        site = text("Site", required=True)
        day = date("Date")
        clock = time("Time", "09:30")
        celsius = number("Temperature (°C)", 15.0, step=0.5)
        ph = number("pH", 7.0, step=0.1)
        require(0 <= ph <= 14, "A pH lies between 0 and 14.")
        require(day <= today(), "The date cannot be in the future.")
        if button("Log reading"):
            readings.append(
                {"date": day, "time": str(clock)[:5], "site": site, "celsius": celsius, "pH": ph}
            )
    lowest, highest = range_slider("Accepted pH", 4.0, 10.0, (6.5, 8.5), step=0.1)

outside = len(readings) - len(where(readings, "pH", "between", (lowest, highest)))
with grid(3):
    metric("Readings", len(readings))
    metric("Mean pH", average(readings, "pH"), format=".2f")
    metric("Out of range", outside)

charts_tab, log_tab = tabs(["Charts", "Log"])
with charts_tab:
    scatter_chart("pH against temperature", readings, x="celsius", y="pH")
    histogram("Spread of pH", column(readings, "pH"), x="pH")
with log_tab:
    table(order(readings, "date", descending=True), label="All readings")
