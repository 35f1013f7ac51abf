"""A tool that counts words. People and models see each tool's docstring and annotations."""

from diorama import tool


@tool.read_only
def count_words(text: str) -> dict[str, int]:
    """Counts the words in a text."""
    return {"words": len(text.split())}


Tool = tool.export()
