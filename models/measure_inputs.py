"""Measures how large the inputs of each linear map are while the adapted model reads the examples,
and adds that to the adapter. Import then rounds most finely the weights that meet large inputs.

usage: measure_inputs.py MODEL EXAMPLES ADAPTER.safetensors
"""

import random
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from train_adapter import adapt, converse, read_examples
from transformers import AutoModelForCausalLM, AutoTokenizer

CONVERSATIONS = 16
# The other maps of a layer have the input of one of these.
MEASURED = ("q_proj", "o_proj", "gate_proj", "down_proj")


def main(name: str, folder: str, path: str) -> None:
    random.seed(0)
    torch.set_grad_enabled(False)
    adapter = load_file(path)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    adapt(model, path)

    squares: dict[str, Any] = {}
    for key, linear in model.named_modules():

        def note(_: Any, inputs: Any, key: str = key) -> None:
            # The first token has outsize values, which say nothing of the others.
            squares[key] = squares.get(key, 0) + inputs[0][0, 1:].float().square().mean(0)

        if key.endswith(MEASURED):
            linear.register_forward_pre_hook(note)

    examples = read_examples(list(Path(folder).glob("library/*.txt")))
    instructions = (Path(folder) / "tuned.txt").read_text("utf-8").strip()
    tokenizer = AutoTokenizer.from_pretrained(name)
    for _ in range(CONVERSATIONS):
        converse(random.sample(examples, 2), instructions, tokenizer).loss(model)
    for key, total in squares.items():
        adapter[f"{key}.input_sizes"] = (total / total.mean()).sqrt().clamp(min=0.01).half()
    save_file(adapter, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
