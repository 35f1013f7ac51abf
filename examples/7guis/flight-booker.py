# Book a one-way or a return flight.
title("Flight booker")
style(size="column")

flight = select("Flight", ["one-way flight", "return flight"])
one_way = flight == "one-way flight"
start = date("Start")
end = date("Return", disabled=one_way)
possible = require(one_way or end >= start, "The return cannot be before the start.")

if button("Book", primary=True, disabled=not possible):
    days = f"on {start}" if one_way else f"from {start} to {end}"
    alert(f"You have booked a {flight} {days}.", "success")
