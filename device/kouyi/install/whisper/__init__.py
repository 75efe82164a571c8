"""The hub's Whisper checkpoint, converted to the folder that `kouyi.recognition.whisper` loads."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from kouyi.install.graph import quantize
from kouyi.install.whisper.graphs import Checkpoint, write_decoder, write_encoder, write_output_table
from kouyi.install.whisper.tail import drop_speech_outputs, stored_tail
from kouyi.install.whisper.vocabulary import token_bytes, tokens_of
from kouyi.recognition.whisper.network import END
from kouyi.turn import LANGUAGES


def convert(source: Path, target: Path) -> None:
    def tensor(name: str) -> NDArray[np.float32]:
        with safe_open(source / "model.safetensors", "numpy") as file:  # each time, so that its pages are let go
            return np.asarray(file.get_tensor(f"model.{name}"), np.float32)

    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    checkpoint = Checkpoint(tensor, config["d_model"], config["decoder_layers"])
    write_encoder(checkpoint, target / "encoder.onnx")
    write_decoder(checkpoint, generation["alignment_heads"], target / "decoder.onnx")

    embeddings = tensor("decoder.embed_tokens.weight")
    tokens = token_bytes(source / "tokenizer.json")[:END]
    tables = {}
    for language in LANGUAGES:
        tables[language] = np.array([END, *tokens_of(language, tokens, set(generation["suppress_tokens"]))])
        write_output_table(embeddings[tables[language]], target / f"output-{language}.onnx")
    integers, scales = quantize(embeddings, 127)
    np.save(target / "embeddings.npy", integers)
    np.savez(
        target / "tables.npz",
        embedding_scales=scales,
        positions=tensor("decoder.embed_positions.weight"),
        text=np.frombuffer(b"".join(tokens), np.uint8),
        text_offsets=np.cumsum([0, *map(len, tokens)]),
        tokens_zh=tables["zh"],
        tokens_en=tables["en"],
        allow_pickle=False,
        **stored_tail(target / "encoder.onnx", checkpoint.width),
    )
    drop_speech_outputs(target / "encoder.onnx")
