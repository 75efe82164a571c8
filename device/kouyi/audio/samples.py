"""Samples as microphones, files and programs give them, made into the mono floats that everything else takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kouyi.errors import InputError
from kouyi.turn import Audio

Samples = NDArray[np.float32]

RATES = range(4000, 768_001)
MOST_CHANNELS = 64
INVERTED = -0.5  # the correlation with the loudest channel, below which another is wired the wrong way round
QUIET = 0.25  # of full scale
CLICK_SAMPLES = 160  # a sound this short does not count as the loudest


def mono(frames: Samples) -> Samples:
    """The mean of the columns of (samples, channels). An inverted channel is turned over, or it would cancel."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0, neginf=0)
    if frames.shape[1] == 1:
        return frames[:, 0]
    channels = np.ascontiguousarray(frames.T)
    powers = np.einsum("cn,cn->c", channels, channels)
    agreement = np.einsum("cn,n->c", channels, channels[powers.argmax()])
    signs = np.where(agreement < INVERTED * np.sqrt(powers) * np.sqrt(powers.max()), -1, 1).astype(np.float32)
    mixed: Samples = np.einsum("c,cn->n", signs / len(signs), channels)
    return mixed


def as_mono(audio: Audio) -> Audio:
    """A program's own sound: integers or floats, in one channel or in several along the shorter axis."""
    given: NDArray[Any] = np.asarray(audio.samples)
    if audio.rate not in RATES:
        raise InputError(f"The sample rate must be from {RATES[0]:,} to {RATES[-1]:,} Hz, not {audio.rate!r}.")
    frames = given[:, None] if given.ndim == 1 else given if given.shape[:1] >= given.shape[1:] else given.T
    if given.dtype.kind not in "iuf" or frames.ndim != 2 or not 0 < frames.shape[1] <= MOST_CHANNELS:
        raise InputError(f"The samples must be numbers, a row for each channel, not {given.dtype} {given.shape}.")
    return Audio(mono(frames.astype(np.float32, copy=False)), int(audio.rate))


def loudness(audio: Audio) -> float:
    """The root mean square of its loudest tenth of a second."""
    size = audio.rate // 10
    tenths = audio.samples[: len(audio.samples) // size * size].reshape(-1, size)
    return float(tenths.std(axis=1).max(initial=0))


def levelled(samples: Samples) -> Samples:
    """With no offset, within full scale, and if it is very quiet, raised by up to 40 dB to where it is heard."""
    if len(samples) <= CLICK_SAMPLES:
        return samples
    samples = samples.copy()
    samples -= samples.mean()
    sizes = np.abs(samples)
    peak = float(sizes.max())
    sustained = min(peak, 4 * float(np.partition(sizes, -CLICK_SAMPLES)[-CLICK_SAMPLES]))
    if peak > 2:  # on the scale of integers
        samples /= peak
    elif 0 < sustained < QUIET:
        np.clip(samples * min(QUIET / sustained, 100), -1, 1, out=samples)
    return samples
