# Count the presses of a button.
title("Counter")
count = state(0)

metric("Count", count)
if button("Count up"):
    count += 1
