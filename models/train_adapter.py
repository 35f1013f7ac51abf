"""Trains the adapter that teaches the default model to write and patch world programs.

usage: train_adapter.py MODEL EXAMPLES ADAPTER.safetensors [EARLIER.safetensors]

Needs torch, transformers, safetensors and a C++ compiler. It reads the library in a random order
and nothing twice, so the loss that it prints is on text that the model has not yet seen. The
adapter also holds the typical size of each linear map's inputs: import rounds most finely the
weights that meet large ones.

Given an earlier adapter, it goes on from that with a short course in drawing, of which the library
has too little for one pass to teach it. That reads the scenes twice. What is saved lies half-way
between the two adapters, which keeps more of the earlier one's skill.
"""

import random
import re
import sys
import time
from bisect import bisect
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from frozen import freeze
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RANK = 4
SCALE = 8.0
# The layers below are left alone, which saves their backward pass.
FIRST_LAYER = 14
LEARNING_RATE = 4e-4
WARM_UP = 0.04
CONVERSATIONS_PER_STEP = 2
EXAMPLES_PER_CONVERSATION = 3
CHARACTERS_PER_CONVERSATION = 1500
CONVERSATIONS_MEASURED = 8
# Training ends after this many, which are most of the library.
TOKENS = 270_000
# The course in drawing mixes in this many conversations on other things, so that those are kept.
OTHER_CONVERSATIONS = 50
UNSCORED = -100


@dataclass
class Example:
    request: str
    program: str
    # Each request for a change, with its patch.
    edits: list[tuple[str, str]]
    size: int


@dataclass
class Conversation:
    """Examples as successive turns. Each edit is a side branch that later turns do not see."""

    tokens: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    branches: list[int] = field(default_factory=list)

    def add(self, tokens: list[int], scored: int, branch: int) -> None:
        """Adds a turn whose last tokens, but for the newline that closes it, are to be learnt."""
        start = self.branches.count(0)
        self.positions += range(start, start + len(tokens))
        self.branches += [branch] * len(tokens)
        self.tokens += tokens
        first = len(tokens) - 1 - scored
        self.targets += [
            tokens[at] if first <= at < len(tokens) - 1 else UNSCORED
            for at in range(1, len(tokens) + 1)
        ]

    def loss(self, model: Any) -> Any:
        branches, targets = torch.tensor(self.branches), torch.tensor(self.targets)
        sees = ((branches[None, :] == 0) | (branches[None, :] == branches[:, None])).tril()
        hidden = model.model(
            input_ids=torch.tensor([self.tokens]),
            position_ids=torch.tensor([self.positions]),
            attention_mask=sees[None, None],
            use_cache=False,
        ).last_hidden_state[0]
        logits = model.lm_head(hidden[targets != UNSCORED]).float()
        return torch.nn.functional.cross_entropy(logits, targets[targets != UNSCORED])


def read_examples(paths: list[Path]) -> list[Example]:
    examples = []
    for path in sorted(paths):
        for entry in re.split(r"^### ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            first, *rest = re.split(r"\n(?=Change: )", entry.strip())
            request, program = first.split("\n===\n" if "\n===\n" in first else "\n", 1)
            edits = [(edit.partition("\n")[0], edit.partition("\n")[2]) for edit in rest]
            examples.append(Example(request, program, edits, len(entry)))
    return examples


def group_alike(examples: list[Example]) -> list[list[Example]]:
    """The builder shows the examples most like a request, so each is learnt after its like."""
    requests = [example.request.partition("\n")[0] for example in examples]
    batch = AutoTokenizer.from_pretrained(EMBEDDER)(requests, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(EMBEDDER)(**batch).last_hidden_state
    vectors = torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1))
    nearest = (vectors @ vectors.T).argsort(descending=True).tolist()
    unused, groups = set(range(len(examples))), []
    for seed in random.sample(range(len(examples)), len(examples)):
        if seed not in unused:
            continue
        group: list[Example] = []
        for at in [at for at in nearest[seed] if at in unused][:EXAMPLES_PER_CONVERSATION]:
            if sum(example.size for example in group) < CHARACTERS_PER_CONVERSATION * 2 / 3:
                group.append(examples[at])
                unused.remove(at)
        groups.append(group[::-1])
    random.shuffle(groups)
    return groups


def converse(group: list[Example], instructions: str, tokenizer: Any) -> Conversation:
    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    def add(request: str, reply: str, branch: int) -> None:
        asked = encode(f"<|im_start|>user\n{request}<|im_end|>\n<|im_start|>assistant\n")
        answer = encode(f"{reply}\n<|im_end|>")
        conversation.add(asked + answer + encode("\n"), len(answer), branch)

    conversation = Conversation()
    conversation.add(encode(f"<|im_start|>system\n{instructions}<|im_end|>\n"), 0, 0)
    for example in group:
        add(example.request, example.program, 0)
        for request, patch in example.edits:
            add(request, patch, max(conversation.branches) + 1)
    return conversation


def measure_inputs(model: Any, conversations: list[Conversation]) -> dict[str, Any]:
    """The typical size of each input of each linear map, by the map's name."""
    squares: dict[str, Any] = {}
    hooks = []
    for name, linear in model.named_modules():

        def note(_: Any, inputs: Any, name: str = name) -> None:
            # The first token has outsize values, which say nothing of the others.
            rows = inputs[0].flatten(0, -2)[1:]
            squares[name] = squares.get(name, 0) + rows.float().square().mean(0)

        if isinstance(linear, torch.nn.Linear):
            hooks.append(linear.register_forward_pre_hook(note))
    for conversation in conversations:
        conversation.loss(model)
    for hook in hooks:
        hook.remove()
    return {name: (it / it.mean()).sqrt().clamp(min=0.01) for name, it in squares.items()}


def adapt(model: Any) -> dict[str, Any]:
    """Adds a low-rank term to each linear map, and returns the factors by name."""
    factors = {}
    for name, linear in model.named_modules():
        if not name.endswith("_proj") or int(name.split(".")[2]) < FIRST_LAYER:
            continue
        bound = linear.in_features**-0.5
        down = torch.empty(RANK, linear.in_features).uniform_(-bound, bound).requires_grad_()
        up = torch.zeros(linear.out_features, RANK, requires_grad=True)
        factors[f"{name}.lora_A.weight"], factors[f"{name}.lora_B.weight"] = down, up

        def add(_: Any, inputs: Any, output: Any, down: Any = down, up: Any = up) -> Any:
            shares = inputs[0][0] @ down.T.bfloat16()
            return torch.addmm(output[0], shares, up.T.bfloat16(), alpha=SCALE)[None]

        linear.register_forward_hook(add)
    return factors


def drawing_course(examples: list[Example]) -> list[list[Example]]:
    scenes = [it for it in examples if "canvas(" in it.program]
    others = group_alike([it for it in examples if "canvas(" not in it.program])
    halves = [group_alike(scenes) + others[at:OTHER_CONVERSATIONS:2] for at in range(2)]
    return [group for half in halves for group in random.sample(half, len(half))]


def main(name: str, folder: str, out: str, earlier: str = "") -> None:
    random.seed(0)
    torch.manual_seed(0)
    examples = read_examples(list(Path(folder).glob("library/*.txt")))
    groups = drawing_course(examples) if earlier else group_alike(examples)
    instructions = (Path(folder) / "tuned.txt").read_text("utf-8").strip()
    tokenizer = AutoTokenizer.from_pretrained(name)
    conversations = [converse(group, instructions, tokenizer) for group in groups]
    ends = list(accumulate(len(it.tokens) for it in conversations))
    conversations = conversations[: bisect(ends, TOKENS)]
    print(f"{len(conversations)} of {len(ends)} conversations, {ends[-1]} tokens", flush=True)

    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16).requires_grad_(False)
    sizes = measure_inputs(model, conversations[:CONVERSATIONS_MEASURED])
    for key, size in sizes.items():
        freeze(model.get_submodule(key), size)
    # Import finds the sizes for these maps under their neighbours, which have the same input.
    shared = ("k_proj", "v_proj", "up_proj")
    kept = {f"{key}.input_sizes": it for key, it in sizes.items() if not key.endswith(shared)}
    factors = adapt(model)
    start_from = load_file(earlier) if earlier else {}
    for key, stored in start_from.items():
        if key in factors:
            factors[key].data.copy_(stored.float() / (SCALE if "lora_B" in key else 1))
        else:
            kept[key] = stored
    optimiser = torch.optim.AdamW(factors.values(), betas=(0.9, 0.98), weight_decay=0.0)
    starts, began = range(0, len(conversations), CONVERSATIONS_PER_STEP), time.monotonic()
    for step, start in enumerate(starts):
        total, batch = 0.0, conversations[start : start + CONVERSATIONS_PER_STEP]
        for conversation in batch:
            loss = conversation.loss(model) / len(batch)
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(factors.values(), 1.0)
        rise, fall = (step + 1) / len(starts) / WARM_UP, 1 - step / len(starts)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(rise, fall)
        optimiser.step()
        optimiser.zero_grad()
        seconds = time.monotonic() - began
        print(f"step {step + 1} of {len(starts)}: loss {total:.3f}, {seconds:.0f} s", flush=True)
        # The scale goes into the file, so that merging is one product.
        scaled = {key: it * SCALE if "lora_B" in key else it for key, it in factors.items()}
        scaled = {key: (it + start_from.get(key, it)) / 2 for key, it in scaled.items()}
        save_file({key: it.detach().half() for key, it in (scaled | kept).items()}, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
