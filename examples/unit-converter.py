# Convert lengths, weights, volumes, speeds and temperatures.
title("Unit converter")
# Each unit's size in a common base unit of its kind.
sizes = {
    "Length": {"Kilometres": 1000, "Miles": 1609.344, "Metres": 1, "Yards": 0.9144,
               "Feet": 0.3048, "Inches": 0.0254, "Centimetres": 0.01},
    "Weight": {"Kilograms": 1, "Pounds": 0.45359237, "Grams": 0.001, "Ounces": 0.028349523125,
               "Stones": 6.35029318},
    "Volume": {"Litres": 1, "US gallons": 3.785411784, "US cups": 0.2365882365,
               "UK pints": 0.56826125, "Millilitres": 0.001},
    "Speed": {"Kilometres per hour": 1, "Miles per hour": 1.609344, "Metres per second": 3.6,
              "Knots": 1.852},
    "Temperature": {"Celsius": 1, "Fahrenheit": 5 / 9, "Kelvin": 1},
}
# Temperature scales also differ in where water freezes.
offsets = {"Fahrenheit": 32, "Kelvin": 273.15}

units = sizes[radio("Quantity", list(sizes))]
names = list(units)
with grid(3):
    amount = number("Amount", 10)
    source = select("From", names)
    target = select("To", names, names[1])

base = (amount - offsets.get(source, 0)) * units[source]
results = {name: round(base / units[name] + offsets.get(name, 0), 4) for name in names}
metric("Result", results[target], unit=target)
table([{"Unit": name, "Value": results[name]} for name in names], label="In every unit")
