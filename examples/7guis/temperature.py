# Convert between Celsius and Fahrenheit, in either direction.
title("Temperature converter")
celsius = state("")
fahrenheit = state("")


def is_number(typed):
    return re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", typed.strip()) is not None


left, right = columns(2)
with left:
    typed_celsius = text("Celsius", celsius)
with right:
    typed_fahrenheit = text("Fahrenheit", fahrenheit)

if typed_celsius != celsius:
    celsius = typed_celsius
    if is_number(celsius):
        fahrenheit = f"{round(float(celsius) * 9 / 5 + 32, 2):.12g}"
elif typed_fahrenheit != fahrenheit:
    fahrenheit = typed_fahrenheit
    if is_number(fahrenheit):
        celsius = f"{round((float(fahrenheit) - 32) * 5 / 9, 2):.12g}"
