"""Running Whisper's graphs: encode once, then a token at a time with a key-value cache."""

import os
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from kouyi.recognition.whisper.features import spectrum
from kouyi.runtime import open_session
from kouyi.turn import LANGUAGES, Audio, Language

END, START, TRANSCRIBE, PREVIOUS, NO_SPEECH, NO_TIMESTAMPS = 50257, 50258, 50359, 50361, 50362, 50363
LANGUAGE_TOKENS: Mapping[Language, int] = {"en": 50259, "zh": 50260}  # the other languages' follow
SILENCE_S = 0.3  # encoded after the speech

Floats = NDArray[np.float32]
Tensors = Mapping[str, Floats]


@dataclass(frozen=True)
class Step:
    """The decoder after some tokens."""

    states: Floats  # (new tokens, width)
    attention: Floats  # (frames): where the next token lies in time
    inputs: Tensors  # for the next step
    length: int


@dataclass(frozen=True)
class Opening:
    """What Whisper believes before it writes a word."""

    chinese_log_odds: float  # against English
    no_speech: float


class _StoredRows:
    """An int8 table of which a turn reads a few rows. Mapped, all of it would soon be resident."""

    def __init__(self, path: Path) -> None:
        table = np.load(path, mmap_mode="r")
        self._start, self._width = table.offset, table.shape[1]
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)

    def read(self, rows: Sequence[int]) -> NDArray[np.int8]:
        found = b"".join(os.pread(self._file, self._width, self._start + row * self._width) for row in rows)
        return np.frombuffer(found, np.int8).reshape(len(rows), self._width)


class Network:
    def __init__(
        self, sessions: Mapping[str, InferenceSession], embeddings: Path, tables: Mapping[str, NDArray[Any]]
    ) -> None:
        self._sessions = sessions
        self._embeddings = _StoredRows(embeddings)
        self._scales, self._positions = tables["embedding_scales"], tables["positions"]
        self._tail = {name: tables[name] for name in tables if name.startswith("tail_")}
        self._tail_bias = tables["log_sizes"]
        self._text, self._offsets = tables["text"].tobytes(), tables["text_offsets"]
        self.tokens = {language: tables[f"tokens_{language}"] for language in LANGUAGES}
        self._memory = [output.name for output in sessions["encoder"].get_outputs() if "cross" in output.name]
        self._cache = [output.name.removeprefix("new_") for output in sessions["decoder"].get_outputs()[2:]]
        self._opening_rows = self._embed(range(START + 1, NO_SPEECH + 1))

    @classmethod
    def load(cls, folder: Path, threads: int, cuda: bool) -> "Network":
        names = ["encoder", "decoder", *(f"output-{language}" for language in LANGUAGES)]
        sessions = {name: open_session(folder / f"{name}.onnx", threads, cuda) for name in names}
        with np.load(folder / "tables.npz") as tables:
            return cls(sessions, folder / "embeddings.npy", tables)

    def begin(self, audio: Audio) -> tuple[Step, Opening]:
        """The one pass of the encoder, and the decoder's first step."""
        step = self.advance(self._encode(audio), [START])
        logits = (self._opening_rows * step.states[0]).sum(axis=1)
        odds = np.exp(logits - logits.max())
        chinese, english = (logits[LANGUAGE_TOKENS[language] - START - 1] for language in LANGUAGES)
        return step, Opening(float(chinese - english), float(odds[-1] / odds.sum()))

    def prompt(self, start: Step, language: Language) -> Step:
        return self.advance(start, [LANGUAGE_TOKENS[language], TRANSCRIBE, NO_TIMESTAMPS])

    def _encode(self, audio: Audio) -> Step:
        """The decoder before any token, attending to this speech and the stored tail."""
        sound = spectrum(audio.samples, SILENCE_S)
        frame_bias = np.pad(self._tail_bias, (len(sound) // 2, 0))
        feed = {"spectrum": sound, "frame_bias": frame_bias, **self._tail}
        inputs = dict(zip(self._memory, self._sessions["encoder"].run(self._memory, feed), strict=True))
        heads, head_size, _ = inputs["cross_keys0"].shape
        inputs["frame_bias"] = frame_bias
        empty = np.zeros((1, heads, 0, head_size), np.float32)
        return Step(empty, empty, inputs | dict.fromkeys(self._cache, empty), 0)

    def advance(self, step: Step, tokens: Sequence[int]) -> Step:
        length = step.length + len(tokens)
        embedded = self._embed(tokens) + self._positions[step.length : length]
        inputs = {**step.inputs, "embedded": embedded[None]}
        states, attention, *cache = self._sessions["decoder"].run(None, inputs)
        inputs.update(zip(self._cache, cache, strict=True))
        return Step(states[0], attention[-1], inputs, length)

    def logits(self, step: Step, language: Language) -> Floats:
        """For each of `tokens[language]`."""
        logits: Floats = self._sessions[f"output-{language}"].run(None, {"state": step.states[-1]})[0]
        return logits

    def text(self, token: int) -> bytes:
        return b"" if token == END else self._text[self._offsets[token] : self._offsets[token + 1]]

    def _embed(self, tokens: Sequence[int]) -> Floats:
        rows = list(tokens)
        embedded: Floats = self._embeddings.read(rows) * self._scales[rows, None]
        return embedded
