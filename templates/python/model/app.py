"""No real model, but a place to put one: it writes a program that shows the request."""

import json
from collections.abc import Iterator

from diorama import model


def reply(request: model.Request) -> Iterator[str]:
    asked = [it.text for it in request.messages if it.speaker == "user"]
    first_line = asked[-1].partition("\n")[0] if asked else ""
    yield 'title("Echo")\n'
    # A JSON string is a Python string too.
    yield f"show({json.dumps(first_line, ensure_ascii=False)})\n"


Model = model.export(reply, fluency="strong", context=100_000)
