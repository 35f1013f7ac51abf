# Try out an onboarding flow, one screen at a time.
style(accent="#7c3aed", size="phone")
joined = state(None)
blank_photo = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 96 96">
    <circle cx="48" cy="48" r="48" fill="#ede9fe"/><circle cx="48" cy="36" r="15" fill="#a78bfa"/>
    <ellipse cx="48" cy="71" rx="25" ry="14" fill="#a78bfa"/></svg>"""


def strength(secret):
    if len(secret) < 8:
        return 0
    kinds = [k for k in ["[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"] if re.search(k, secret)]
    return 3 if len(secret) >= 16 or len(kinds) == 4 else 2 if len(kinds) == 3 else 1


with page("Account"):
    title("Create your account")
    progress("Step 1 of 3", 1, 3)
    # The later pages read these inputs, so the form must not clear them.
    with form(clear=False):
        username = text("Username", required=True)
        level = strength(password("Password", required=True))
        badge(
            ["8 characters or more", "Weak", "Good", "Strong"][level],
            [None, "warning", "info", "success"][level],
        )
        require(level > 0, "The password needs at least 8 characters.")
        if button("Continue"):
            go("Profile")
    caption("This is a prototype: the password is never stored.")

with page("Profile"):
    title("Your profile")
    progress("Step 2 of 3", 2, 3)
    with card():
        photo = file("Photo", ["png", "jpg", "jpeg", "webp"])
        image(photo or blank_photo, width=96)
    role = radio("I am here as a", ["Student", "Teacher", "Hobbyist"])
    interests = multiselect("Interests", ["Drawing", "Music", "Science", "Games", "Cooking"])
    if button("Next", primary=True):
        go("Notifications")
    if button("Back to account"):
        back()

with page("Notifications"):
    title("Stay in touch")
    progress("Step 3 of 3", 3, 3)
    with card():
        digest = toggle("Weekly digest", True)
        reminder = toggle("Daily reminder")
        reminder_time = time("Remind me at", "18:00", disabled=not reminder)
    if button("Finish", primary=True):
        joined = now()
        go("Welcome")
    if button("Back to profile"):
        back()

with page("Welcome"):
    title(f"Welcome, {username}")
    image(photo or blank_photo, width=96)
    alert("Your account is ready.", "success")
    markdown(f"""
- **Role:** {role}
- **Interests:** {", ".join(interests) or "none yet"}
- **Weekly digest:** {"on" if digest else "off"}
- **Daily reminder:** {str(reminder_time)[:5] if reminder else "off"}
""")
    if joined:
        caption(f"Joined on {joined.date()}")
    if button("Start again"):
        go("Account")
