# A phone shop, from the shelf to the order confirmation.
style(accent="#b4532a", size="phone")
products = [
    {"name": "Morning mug", "price": 18, "stars": 5, "tint": "#f6e3d3",
     "about": "Speckled stoneware that holds 350 ml and keeps it warm.",
     "shapes": '<circle cx="102" cy="52" r="13" fill="none" stroke="#b4532a" stroke-width="6"/>'
               '<rect x="52" y="26" width="48" height="54" rx="8" fill="#c96a3e"/>'},
    {"name": "Noodle bowl", "price": 24, "stars": 4, "tint": "#dcebe6",
     "about": "Deep and wide, with a sea-green glaze.",
     "shapes": '<rect x="66" y="70" width="28" height="10" rx="2" fill="#2c6357"/>'
               '<path d="M40 36h80a40 38 0 0 1-80 0z" fill="#3f8776"/>'},
    {"name": "Stem vase", "price": 32, "stars": 4, "tint": "#e0e4f4",
     "about": "A narrow neck that holds a single flower upright.",
     "shapes": '<circle cx="80" cy="60" r="22" fill="#4a5aa3"/>'
               '<rect x="73" y="16" width="14" height="30" rx="3" fill="#4a5aa3"/>'},
]
cart = state([])
viewing = state(0)
orders = state([])


def picture(product):
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="-30 0 220 96">
        <rect x="-30" width="220" height="96" rx="6" fill="{product['tint']}"/>
        {product['shapes']}</svg>"""


with page("Shop"):
    title("Kiln")
    caption("Small-batch pottery, fired this week")
    if cart and button(f"Cart ({total(cart, 'count')})", primary=True):
        go("Cart")
    for index, product in enumerate(products):
        with card():
            image(picture(product), width=360)
            heading(f"{product['name']} · ${product['price']}")
            if button(f"View {product['name']}", primary=False):
                viewing = index
                go("Product")

with page("Product"):
    product = products[viewing]
    title(product["name"])
    image(picture(product), width=360)
    heading(f"${product['price']}")
    show(product["about"])
    rating("Rating", product["stars"], disabled=True)
    with form():
        count = number("Quantity", 1, min=1, max=20, step=1)
        if button("Add to cart"):
            cart.append({"item": product["name"], "count": count, "cost": count * product["price"]})
            go("Cart")
    if button("Back", primary=False):
        back()

subtotal = total(cart, "cost")
delivery = 6 if 0 < subtotal < 60 else 0

with page("Cart"):
    title("Your cart")
    for line in cart:
        with card(f"{line['count']} × {line['item']}"):
            show(f"${line['cost']}")
            if button("Remove", primary=False):
                cart.remove(line)
    if not cart:
        show("Nothing here yet.")
    if delivery:
        alert(f"Delivery is ${delivery}. Add ${60 - subtotal} more and it is free.", "info")
    metric("Total", subtotal + delivery, format="$")
    if button("Check out", primary=True, disabled=not cart):
        go("Checkout")
    if button("Keep shopping"):
        go("Shop")

with page("Checkout"):
    title("Checkout")
    with form("Deliver to"):
        name = text("Name", required=True)
        address = textarea("Address", required=True)
        gift = checkbox("Wrap it as a gift")
        require(cart, "The cart is empty.")
        if button("Place order"):
            paid = subtotal + delivery
            orders.append({"name": name, "address": address, "gift": gift, "paid": paid})
            cart = []
            go("Confirmation")
    metric("To pay", subtotal + delivery, format="$")
    if button("Back to cart", primary=False):
        back()

with page("Confirmation"):
    title("Thank you")
    if orders:
        alert(f"Order {1000 + len(orders)} is on its way to {orders[-1]['name']}.", "success")
        metric("Paid", orders[-1]["paid"], format="$")
    caption("This is a prototype: nothing is charged or sent.")
    if button("Back to the shop"):
        go("Shop")
