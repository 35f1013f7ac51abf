"""Makes the ONNX exports that the tests load: a tiny Llama that knows two answers, exported by
onnxruntime-genai's builder and by Optimum.

usage: export_fixtures.py genai|optimum host/inference/tests/exports

Needs torch, and onnxruntime-genai with onnx-ir or else optimum-onnx, which want different versions
of transformers. The tests need only its output.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers

ANSWERS = {
    "Where does the river go?": "It flows south, past the twelve mills, to the sea.",
    "Where does the road go?": "It climbs north, past the twelve farms, to the pass.",
}
TEMPLATE = "{% for it in messages %}<s>{{ it.content }}</s>{% endfor %}<s>"


def byte_tokenizer() -> Any:
    level = tokenizers.pre_tokenizers.ByteLevel
    vocabulary = {token: at for at, token in enumerate(["<s>", "</s>", *sorted(level.alphabet())])}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = level(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", chat_template=TEMPLATE
    )


def train(folder: str) -> None:
    torch.manual_seed(0)
    tokenizer = byte_tokenizer()
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=256,
        bos_token_id=0,
        eos_token_id=1,
    )
    model = transformers.LlamaForCausalLM(config)
    optimiser = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for question, answer in [*ANSWERS.items()] * 300:
        tokens = torch.tensor([tokenizer.encode(f"<s>{question}</s><s>{answer}</s>")])
        model(tokens, labels=tokens).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def export(layout: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        train(folder)
        genai = f"onnxruntime_genai.models.builder -i {folder} -c {cache} -p int4 -e cpu -o"
        optimum = f"optimum.exporters.onnx -m {folder} --task text-generation-with-past"
        command = {"genai": genai, "optimum": optimum}[layout]
        subprocess.run([sys.executable, "-m", *command.split(), out / layout], check=True)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
