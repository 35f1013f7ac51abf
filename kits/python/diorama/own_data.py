"""A plugin's settings, and storage that no other plugin can read. A surface has neither."""

import json
from typing import Any

from wit_world.imports import own_data as host

from ._values import Value, checked_text, lift


def settings() -> dict[str, Any]:
    """The table `plugin.NAME.settings` of the configuration."""
    return lift(host.settings()) or {}


def get(key: str, default: Value = None) -> Any:
    """What is stored under the key, or else the default."""
    stored = host.get(checked_text(key, "a key"))
    return default if stored is None else json.loads(stored)


def set(key: str, value: Value) -> None:
    """Stores the value at once, as JSON. None removes the key."""
    host.set(checked_text(key, "a key"), None if value is None else json.dumps(value).encode())


def keys() -> list[str]:
    """All the keys, in order."""
    return host.keys()
