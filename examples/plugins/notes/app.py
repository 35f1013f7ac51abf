"""Searches and reads the text and Markdown files in a folder. It needs a grant to read that folder:

diorama plugin call notes search '["/home/ada/notes", "milk"]' --read /home/ada/notes
"""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from diorama import Fault, Value, tool

SUFFIXES = (".txt", ".md", ".markdown")


@tool.read_only
def search(
    folder: Annotated[str, "An absolute path. The folders inside it are searched too."],
    query: Annotated[str, "The text to find, in upper or lower case."],
    limit: Annotated[int, "The most lines to give."] = 100,
) -> Value:
    """Finds the lines that hold a text in a folder's text and Markdown files.

    Gives `matches`, each with its `file`, line `number` and `line`, and whether there are `more`.
    """
    if not query:
        raise Fault("the query is empty; give the text to find")
    if limit < 1:
        raise Fault("the limit must be at least 1")
    found = matches_in(absolute(folder), query.casefold())
    with reading():
        matches = [match for _, match in zip(range(limit), found)]
        return {"matches": matches, "more": next(found, None) is not None}


@tool.read_only
def read(file: Annotated[str, "An absolute path, such as one that `search` gave."]) -> str:
    """Gives the whole text of one text or Markdown file."""
    path = absolute(file)
    if not is_note(path):
        raise Fault(f"{file} is no note; its name must end in one of {', '.join(SUFFIXES)}")
    with reading():
        return text_of(path)


def matches_in(folder: Path, query: str) -> Iterator[Value]:
    for path in notes_in(folder):
        for number, line in enumerate(text_of(path).split("\n"), start=1):
            if query in line.casefold():
                yield {"file": str(path), "number": number, "line": line}


def notes_in(folder: Path) -> Iterator[Path]:
    """Leaves out what is hidden, and links, which may loop or lead out of the grant."""
    # `rglob` would take a refused folder for an empty one.
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_dir():
            yield from notes_in(path)
        elif is_note(path) and path.is_file():
            yield path


def is_note(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def text_of(path: Path) -> str:
    """Reads UTF-8, or UTF-16 as Windows saves it."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8", errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def absolute(path: str) -> Path:
    """A plugin sees the host's own paths, but has no working folder and no home."""
    if not path.startswith("/"):
        raise Fault(f"`{path}` is not an absolute path; give the whole path, starting with /")
    return Path(path)


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Fault(f"cannot read {error.filename}: {error.strerror}") from error


Tool = tool.export()
