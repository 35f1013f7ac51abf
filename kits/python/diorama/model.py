"""Makes a generator of text into a model that only streams: it cannot be forced or rewound."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import model
from wit_world.imports import chat

from ._faults import failing_with
from ._values import checked_text

__all__ = ["Message", "Request", "export"]


@dataclass(frozen=True)
class Message:
    """One turn of a conversation. The speaker is `system`, `user` or `assistant`."""

    speaker: str
    text: str


@dataclass(frozen=True)
class Request:
    """A conversation for the model of this name to continue. Temperature 0 asks for no chance."""

    model: str
    messages: list[Message]
    temperature: float
    seed: int


Reply: TypeAlias = Callable[[Request], Iterable[str]]


def export(
    reply: Reply, *, fluency: Literal["tuned", "small", "strong"], context: int
) -> Callable[[], exports.Model]:
    """What app.py must name `Model`.

    `fluency` says how much the model must be told: only the request, examples, or the whole
    catalogue. `context` is the most tokens in a prompt and its reply together.
    """
    if not 0 < context < 2**32:
        raise ValueError("the context must be a positive number that fits in 32 bits")
    profile = chat.Profile(chat.Abilities(0), chat.Fluency[fluency.upper()], context)
    return lambda: _Model(reply, profile)


class _Model(exports.Model):
    def __init__(self, reply: Reply, profile: chat.Profile) -> None:
        self.reply = reply
        self.profile = profile

    def describe(self, name: str) -> chat.Profile:
        return self.profile

    def complete(self, name: str, prompt: chat.Prompt) -> model.Completion:
        messages = [Message(it.speaker.name.lower(), it.text) for it in prompt.messages]
        return Completion(lambda it: self.reply(Request(name, messages, it.temperature, it.seed)))


class Completion(model.Completion):
    """The reply starts at the first `next`, which brings the sampling."""

    def __init__(self, start: Callable[[chat.Sampling], Iterable[str]]) -> None:
        self.start = start
        self.pieces: Iterator[str] | None = None
        self.written = 0

    @failing_with(str)
    def next(self, sampling: chat.Sampling) -> str | None:
        if self.pieces is None:
            self.pieces = iter(self.start(sampling))
        for piece in self.pieces:
            self.written += 1
            return checked_text(piece, "a piece of the reply")
        return None

    def force(self, text: str) -> None:
        raise Err("this model cannot go on from a given text")

    def rewind(self, length: int) -> None:
        raise Err("this model cannot take text back")

    def draft(self, text: str) -> None:
        pass

    def constrain(self, constraint: chat.Constraint) -> None:
        raise Err("this model cannot be constrained")

    def usage(self) -> chat.TokenCounts:
        return chat.TokenCounts(prompt=0, cached=0, written=self.written)
