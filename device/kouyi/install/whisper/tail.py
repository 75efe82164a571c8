"""The stored tail: what Whisper's encoder makes of the silence that fills its 30-second window.

Whisper never saw speech without it: the decoder loops, and the encoder's frames drift. It is much the same for every
utterance, so it is encoded once and shrunk to a few typical frames, each weighted by how many it stands for.
"""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from kouyi.audio.files import joined
from kouyi.recognition.whisper.features import WINDOW_FRAMES, spectrum
from kouyi.runtime import open_session
from kouyi.synthesis import Voices

UTTERANCE = "请问，火车站怎么走？"
FIRST_FRAME = 200
CENTRES = 32


def stored_tail(encoder: Path, width: int) -> dict[str, NDArray[np.float32]]:
    """Each of the encoder's `tail_` inputs, and `log_sizes`: what to add to the attention score of each tail frame."""
    session = open_session(encoder, threads=1)
    names = [each.name for each in session.get_inputs() if each.name.startswith("tail_")]
    inputs: dict[str, NDArray[np.float32]] = dict.fromkeys(names, np.zeros((1, 0, width), np.float32))
    inputs["spectrum"] = spectrum(joined(Voices(threads=1).speak(UTTERANCE, "zh")).samples, silence_s=30)
    inputs["frame_bias"] = np.zeros(WINDOW_FRAMES, np.float32)
    outputs = session.run([name.replace("tail_", "speech_") for name in names], inputs)
    silence = {name: output[0, FIRST_FRAME:] for name, output in zip(names, outputs, strict=True)}
    groups = _cluster(silence["tail_frames"])
    tail = {name: np.stack([rows[group].mean(axis=0) for group in groups])[None] for name, rows in silence.items()}
    return tail | {"log_sizes": np.log([len(group) for group in groups], dtype=np.float32)}


def drop_speech_outputs(encoder: Path) -> None:
    """Only the tail needs them, and onnxruntime would hold each to the end of every run: 26 MB for 20 s with base."""
    model = onnx.load(encoder, load_external_data=False)
    for output in [each for each in model.graph.output if each.name.startswith("speech_")]:
        model.graph.output.remove(output)
        model.graph.node.remove(next(node for node in model.graph.node if output.name in node.output))
    encoder.write_bytes(model.SerializeToString())


def _cluster(frames: NDArray[np.float32]) -> list[NDArray[np.intp]]:
    """k-means, started from equal stretches of time so that every machine gets the same answer."""
    groups = np.array_split(np.arange(len(frames)), CENTRES)
    for _ in range(25):
        centres = np.stack([frames[group].mean(axis=0) for group in groups])
        nearest = ((centres**2).sum(axis=1) - 2 * frames @ centres.T).argmin(axis=1)
        groups = [np.flatnonzero(nearest == index) for index in np.unique(nearest)]
    return groups
