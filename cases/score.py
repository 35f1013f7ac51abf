"""Has Diorama write a world for each case, uses it through the command line, and prints the score.

usage: score.py DIORAMA CASES.jsonl [FOLDER]

The worlds are kept in FOLDER if one is given. docs/performance.md describes the steps of a case.
"""

import json
import math
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Json = Any

INPUT = re.compile(r".*-input|.*slider|checkbox|.*select|radio|toggle|rating")
COMPUTES = "calcul|convert|compute|check|count|generate|find|analy|run|show|submit|rechn"
MAX_PRESSES_TO_VISIT = 12
TICKS = 10


class Unmet(Exception):
    pass


def flat(node: Json) -> list[Json]:
    return [node, *(inner for child in node["children"] for inner in flat(child))]


def spelt(value: Json) -> str:
    if isinstance(value, dict):
        return " | ".join(f"{key} | {spelt(item)}" for key, item in value.items())
    if isinstance(value, list):
        return " | ".join(map(spelt, value))
    return "" if value is None else str(value)


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unmet(otherwise)


class Visitor:
    def __init__(self, diorama: str, world: Path) -> None:
        self.diorama, self.world = diorama, world
        self.tree: list[Json] = []
        self.edits = 0

    def command(self, name: str, *arguments: str) -> str:
        line = [self.diorama, name, str(self.world), *arguments]
        result = subprocess.run(line, capture_output=True, text=True, check=False)
        require(result.returncode == 0, f"`{name}` failed: {result.stderr.strip()[-200:]}")
        return result.stdout

    def change(self, name: str, *arguments: str) -> None:
        self.command(name, *arguments)
        self.tree = flat(json.loads(self.command("show", "--json")))
        require(not self.find("error"), f"an error shows: {self.find('error')}")

    def find(self, role: str | re.Pattern[str], label: str = "") -> list[Json]:
        nodes = [node for node in self.tree if re.fullmatch(role, node["role"])]
        return [node for node in nodes if re.search(label, node["label"], re.IGNORECASE)]

    def text(self, labels: bool, role: str = ".*") -> str:
        outputs = [node["value"] for node in self.find(role) if not INPUT.fullmatch(node["role"])]
        return spelt(outputs + [node["label"] for node in self.find(role) if labels])

    def visit(self, screen: str) -> None:
        pressed: list[str] = []
        while not any(it["children"] for it in self.find("page|tab|dialog", screen)):
            ways = self.find("button", screen) or self.find("button", "back|home|menu|next|contin")
            require(ways and len(pressed) < MAX_PRESSES_TO_VISIT, f"no way leads to /{screen}/")
            pressed.append(min((way["id"] for way in ways), key=pressed.count))
            self.change("act", "--click", pressed[-1])

    def scene_after(self, *actions: str) -> Json:
        """What the scenes of a copy of the world show after these actions and some ticks."""
        ticks = [it["id"] for it in self.find("timer") if not it.get("disabled")] * TICKS
        every = [*actions, *(f"--click={it}" for it in ticks)]
        copy = Visitor(self.diorama, Path(shutil.copy(self.world, self.world.with_suffix(".copy"))))
        copy.change(*["act", *every] if every else ["show"])
        scenes = copy.find("canvas|shader")
        return [it["value"] if it["role"] == "shader" else copy.pixels(it) for it in scenes]

    def pixels(self, canvas: Json) -> bytes:
        """A picture of the canvas alone, since a shape may be hidden or lie outside it."""
        size = {key: canvas.get(key) for key in ("width", "height", "background")}
        lines = [f"board = canvas('', **{size})"]
        lines += [f"board.{shape.pop('shape')}(**{shape})" for shape in canvas["value"]]
        with tempfile.TemporaryDirectory() as scratch:
            program, world, picture = (Path(scratch, f"a.{it}") for it in ("py", "world", "png"))
            program.write_text("\n".join(lines), "utf-8")
            alone = Visitor(self.diorama, world)
            alone.command("new", "--program", str(program))
            alone.command("shot", str(picture), "--width", "440")
            return picture.read_bytes()

    def check_scene(self) -> None:
        usual, inputs = self.scene_after(), self.find("slider|number-input|color-input")
        require(usual, "there is no canvas or shader")
        require(inputs, "there is nothing to adjust")
        for it in inputs:
            if it["role"] == "slider":
                end = max(it["min"], it["max"], key=lambda end: abs(end - it["value"]))
                step = it.get("step") or 1
                value = it["value"] + step * math.ceil(0.7 * (end - it["value"]) / step)
            else:
                value = "#123456" if it["role"] == "color-input" else it["value"] * 2 + 1
            changed = self.scene_after(f"--set={it['id']}={value}")
            require(changed != usual, f"the scene does not follow {it['label']}")

    def take(self, step: Json) -> None:
        match step:
            case {"set": label, "to": value}:
                inputs = self.find(INPUT, label)[step.get("nth", 0) :]
                require(inputs, f"no input is labelled /{label}/")
                self.change("act", "--set", f"{inputs[0]['id']}={value}")
            case {"click": label}:
                require(self.find("button", label), f"no button is labelled /{label}/")
                self.change("act", "--click", self.find("button", label)[0]["id"])
            case {"submit": _}:
                for button in self.find("button", COMPUTES)[:1]:
                    self.change("act", "--click", button["id"])
            case {"visit": screen}:
                self.visit(screen)
            case {"edit": words}:
                self.edits += 1
                self.change("edit", "--prompt", words)
            case {"undo": _}:
                self.change("undo")
            case {"expect": number}:
                shown = re.sub(r"(?<=\d),(?=\d{3}\b)", "", self.text(labels=False))
                found = map(float, re.findall(r"(?<![\d.])-?\d+(?:\.\d+)?", shown))
                near = (math.isclose(it, number, rel_tol=0.002, abs_tol=0.006) for it in found)
                require(any(near), f"{number} does not show")
            case {"expect_text": pattern} | {"reject_text": pattern}:
                text = self.text(labels=True, role=step.get("in", ".*"))
                shows = re.search(pattern, text, re.IGNORECASE | re.DOTALL)
                require(bool(shows) == ("expect_text" in step), f"{step} does not hold")
            case {"expect_control": label}:
                controls = self.find(INPUT, label) + self.find("button", label)
                require(controls, f"no control is labelled /{label}/")
            case {"expect_role": role, "count": count}:
                require(len(self.find(role)) >= count, f"there are fewer than {count} of {role}")
            case {"expect_scene": _}:
                self.check_scene()
            case _:
                raise ValueError(f"{step} is no step")


def score(diorama: str, file: str, folder: str) -> None:
    cases = [json.loads(line) for line in Path(file).read_text("utf-8").splitlines()]
    seconds, working, right_edits = [], 0, 0
    for case in cases:
        visitor = Visitor(diorama, Path(folder) / f"{case['id']}.world")
        started = time.monotonic()
        try:
            visitor.change("new", "--prompt", case["prompt"])
            seconds.append(time.monotonic() - started)
            for step in case["steps"]:
                visitor.take(step)
            working, right_edits = working + 1, right_edits + visitor.edits
        except Unmet as unmet:
            right_edits += max(visitor.edits - 1, 0)
            print(f"{case['id']}, after {visitor.edits} edits: {unmet}", flush=True)
    edits = sum("edit" in step for case in cases for step in case["steps"])
    print(
        f"Of {len(cases)} cases, {len(seconds)} open and {working} work. Of {edits} edits, "
        f"{right_edits} passed before their case failed or ended. "
        f"The median world took {statistics.median(seconds or [math.nan]):.1f} s."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        score(*[*sys.argv[1:], scratch][:3])
