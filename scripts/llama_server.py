"""Installs llama.cpp from conda-forge into a folder, with the small test model beside it as GGUF.

usage: llama_server.py FOLDER
"""

import json
import os
import sys
import urllib.request
from pathlib import Path
from typing import Any

import gguf
import numpy
from conda_forge import install

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"


def fetch(name: str) -> bytes:
    hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    with urllib.request.urlopen(f"{hub}/{MODEL}/resolve/{REVISION}/{name}") as response:
        return bytes(response.read())


def describe(writer: Any, config: Any) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads(fetch("tokenizer.json"))
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if it in special else kinds.NORMAL for it in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])


def convert(path: Path) -> None:
    config = json.loads(fetch("config.json"))
    writer = gguf.GGUFWriter(path.with_suffix(".part"), "llama")
    describe(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    # NumPy has no bfloat16, so the safetensors library cannot read these.
    data = fetch("model.safetensors")
    start = 8 + int.from_bytes(data[:8], "little")
    for name, info in json.loads(data[8:start]).items():
        if name == "__metadata__":
            continue
        begin, end = (start + offset for offset in info["data_offsets"])
        halves = numpy.frombuffer(data[begin:end], numpy.uint16).reshape(info["shape"])
        tensor = (halves.astype(numpy.uint32) << 16).view(numpy.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp turns neighbouring channels together, where Transformers pairs two halves.
            pairs = config["hidden_size"] // config["num_attention_heads"] // 2
            tensor = tensor.reshape(-1, 2, pairs, tensor.shape[1]).swapaxes(1, 2)
            tensor = tensor.reshape(info["shape"])
        stored = tensor.astype(numpy.float16) if tensor.ndim == 2 else tensor
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    path.with_suffix(".part").rename(path)


if __name__ == "__main__":
    install("llama.cpp * cpu*", Path(sys.argv[1]) / "llama.cpp")
    convert(Path(sys.argv[1]) / "model.gguf")
