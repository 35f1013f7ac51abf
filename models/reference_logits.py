"""Writes the logits that the import is tested against, computed by Transformers in 32-bit floats.

usage: python models/reference_logits.py > host/inference/tests/reference_logits.json

It needs `torch` and `transformers`. The tests need only its output.
"""

import json
import sys

import torch
import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
TEXT = (
    "The river rises in the hills and flows south to the sea. In 1850 the town had 12 mills.\n"
    "def area(width, height):\n    return width * height\n\nprint(area(3, 4))\n"
)
KEPT_PER_POSITION = 8


def main() -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = transformers.AutoModelForCausalLM.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.float32
    )
    tokens = tokenizer(TEXT)["input_ids"]
    with torch.no_grad():
        best = model(torch.tensor([tokens])).logits[0].topk(KEPT_PER_POSITION)
    positions = [
        [[token, round(logit, 3)] for token, logit in zip(ids, logits, strict=True)]
        for ids, logits in zip(best.indices.tolist(), best.values.tolist(), strict=True)
    ]
    json.dump(
        {"text": TEXT, "tokens": tokens, "best": positions}, sys.stdout, separators=(",", ":")
    )
    print()


if __name__ == "__main__":
    main()
