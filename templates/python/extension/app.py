"""An extension that counts actions, and trims the spaces around what is typed."""

from diorama import Node, extension, own_data


@extension.command("Count the actions")
def count(world: Node | None) -> str:
    return f"{own_data.get('actions', 0)} actions so far"


@extension.observer("action")
def keep_count(details: extension.Details) -> None:
    own_data.set("actions", own_data.get("actions", 0) + 1)


@extension.interceptor("action", order=0)
def trim(details: extension.Details) -> str | None:
    """Returns the value to use instead, or None to leave it."""
    value = details.get("value")
    return value.strip() if isinstance(value, str) else None


Extension = extension.export()
