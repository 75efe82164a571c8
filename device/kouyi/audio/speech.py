"""Finding the speech in a recording, in pieces that a recogniser can take."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from kouyi.audio.files import RATE
from kouyi.audio.samples import Samples, levelled
from kouyi.audio.vad import WINDOW, SpeechDetector
from kouyi.turn import Audio

MARGIN_S = 0.3  # kept around speech, whose first and last sounds the detector misses
SHORT_S = 12  # a recording up to this long is one utterance, and only its ends are searched
PIECE_S = 20  # the most that a recogniser is given at once
PAUSE_S = 0.8  # a longer recording is always cut at a pause this long
BREATH_S = 0.2  # the shortest pause at which a piece may be cut again
SOME_SPEECH = 15  # windows: a word or two
VIEW_S = 60  # held in memory at a time
SURE_SHARE = 0.1  # of a piece, that must be clearly speech


class SpeechFinder:
    """A lenient detector finds the edges, so that no word is lost; a strict one then throws out what is only noise."""

    def __init__(self) -> None:
        self._lenient, self._strict = SpeechDetector(threshold=0.35), SpeechDetector(threshold=0.5)

    def utterances(self, blocks: Iterable[Audio]) -> Iterator[tuple[float, Audio]]:
        """The speech in a 16 kHz recording, cut at pauses: where each piece starts, in seconds, and its sound."""
        held, offset, margin = np.zeros(0, np.float32), 0, round(MARGIN_S * RATE)
        step = VIEW_S * RATE // 4  # a long block is not copied whole
        parts = (each.samples[at : at + step] for each in blocks for at in range(0, len(each.samples), step))
        ended = False
        while len(held) or not ended:
            while not ended and len(held) <= VIEW_S * RATE:
                part = next(parts, None)
                held, ended = (held, True) if part is None else (np.concatenate([held, part]), False)
            view = levelled(held[: VIEW_S * RATE])
            done, last = len(view), ended and len(view) == len(held)
            pieces = self._ends(view) if last and not offset and done <= SHORT_S * RATE else self._pieces(view)
            if not last and pieces and pieces[-1][1] > done - PAUSE_S * RATE:  # it may go on in the next view
                done = max(pieces.pop()[0] - margin, pieces[-1][1] if pieces else 0)
            for index, (start, end) in enumerate(pieces):
                start = max(start - margin, (pieces[index - 1][1] + start) // 2 if index else 0)
                end = min(end + margin, (end + pieces[index + 1][0]) // 2 if index + 1 < len(pieces) else done)
                if self._is_sure(view[start:end]):
                    yield (offset + start) / RATE, Audio(view[start:end], RATE)
            held, offset = held[done:], offset + done

    def holds_speech(self, audio: Audio) -> bool:
        return len(list(islice(_speech(self._strict, audio.samples), SOME_SPEECH))) == SOME_SPEECH

    def halves(self, audio: Audio, otherwise_s: float) -> list[tuple[float, Audio]]:
        """The speech on each side of the longest pause, or else of `otherwise_s`, with its start in seconds."""
        speech, margin = np.fromiter(_speech(self._lenient, audio.samples), int), round(MARGIN_S * RATE)
        pauses, stops, resumes = np.diff(speech), round(otherwise_s * RATE), round(otherwise_s * RATE)
        if len(pauses) and pauses.max() >= BREATH_S * RATE:
            stops, resumes = (int(edge) for edge in speech[pauses.argmax() :][:2])
        middle = (stops + resumes) // 2
        sides = ((0, min(stops + margin, middle)), (max(resumes - margin, middle), len(audio.samples)))
        return [(a / RATE, Audio(audio.samples[a:b], RATE)) for a, b in sides if self._is_sure(audio.samples[a:b])]

    def _ends(self, samples: Samples) -> list[tuple[int, int]]:
        """From the first speech to the last, without the cost of listening to the middle."""
        first = next(_speech(self._lenient, samples), None)
        if first is None:
            return []
        step, run_up = 16 * WINDOW, 8 * WINDOW  # the detector needs some sound before it is sure
        for end in range(len(samples), first, -step):
            start = max(end - step - run_up, 0)
            if found := list(_speech(self._lenient, samples[start:end])):
                return [(first, max(start + found[-1], first) + WINDOW)]
        return [(first, len(samples))]

    def _pieces(self, samples: Samples) -> list[tuple[int, int]]:
        speech = np.fromiter(_speech(self._lenient, samples), int)
        runs = np.split(speech, np.flatnonzero(np.diff(speech) > PAUSE_S * RATE) + 1)
        return [piece for run in runs if len(run) for piece in _within_limit(run, samples)]

    def _is_sure(self, samples: Samples) -> bool:
        wanted = min(max(round(SURE_SHARE * len(samples) / WINDOW), 3), 10)
        return len(list(islice(_speech(self._strict, samples), wanted))) == wanted


def _speech(detector: SpeechDetector, samples: Samples) -> Iterator[int]:
    """Where each window of speech starts."""
    detector.reset()
    return (at for at in range(0, len(samples) - WINDOW + 1, WINDOW) if detector.is_speech(samples[at : at + WINDOW]))


def _within_limit(speech: NDArray[np.int_], samples: Samples) -> list[tuple[int, int]]:
    """Cut a run of speech windows at its longest pause, or else its quietest moment, until no piece is too long."""
    if speech[-1] - speech[0] <= PIECE_S * RATE:
        return [(int(speech[0]), int(speech[-1]) + WINDOW)]
    edge = len(speech) // 6
    cut = max(
        range(edge, len(speech) - edge),
        key=lambda i: (speech[i] - speech[i - 1], -samples[speech[i] - 2 * WINDOW : speech[i] + 2 * WINDOW].std()),
    )
    return _within_limit(speech[:cut], samples) + _within_limit(speech[cut:], samples)
