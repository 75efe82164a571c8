"""Whisper on our own int8 graphs, which pay for the speech and not for a 30-second window."""

import math
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from kouyi import resources
from kouyi.language.text import language_of, simplified
from kouyi.recognition.hints import NO_HINTS, Hints
from kouyi.recognition.transcripts import transcript_of
from kouyi.recognition.whisper.network import Network, Step
from kouyi.recognition.whisper.search import Token, search
from kouyi.recognition.whisper.words import words_of
from kouyi.turn import Audio, Language, Transcript, other

CLEAR_LANGUAGE = 2.0  # log-odds
POOR_FIT = -1.0  # mean log-probability of a token
NOISE_FIT = -0.7  # the same, below which Whisper's belief that there is no speech is accepted
ONE_WORD_S = 1.5
ENGLISH_WORDS = 3


class Whisper:
    def __init__(self, network: Network) -> None:
        self._network = network

    @classmethod
    def load(cls, folder: Path, threads: int, cuda: bool = False) -> "Whisper":
        return cls(Network.load(folder, threads, cuda))

    def transcribe(self, audio: Audio, language: Language | None = None, hints: Hints = NO_HINTS) -> Transcript:
        start, opening = self._network.begin(audio)
        chosen = language or ("zh" if opening.chinese_log_odds > 0 else "en")
        read = cache(lambda spoken: self._read(start, spoken, audio, hints))
        tokens = read(chosen)
        # Whisper judges a language by the accent, so a close call is settled by which reading fits the sound.
        if language is None and abs(opening.chinese_log_odds) < CLEAR_LANGUAGE and _fit(tokens) < POOR_FIT:
            second = read(other(chosen))
            if _fit(second) > _fit(tokens):
                chosen, tokens = other(chosen), second
        if language is None and chosen == "zh" and _is_english(_text(tokens)):
            chosen, tokens = "en", read("en")
        if _is_noise(opening.no_speech, _fit(tokens), audio.seconds):
            return Transcript("", chosen)
        return transcript_of(words_of(tokens, audio.seconds), chosen)

    def _read(self, start: Step, language: Language, audio: Audio, hints: Hints) -> list[Token]:
        tokens = search(self._network, self._network.prompt(start, language), language, audio.seconds, hints)
        return [] if is_credit(_text(tokens)) else tokens


def is_credit(text: str) -> bool:
    """Whether a reading is what ends a video, which fits any sound well: "Thanks for watching!"."""
    return bool(_credits().fullmatch(re.sub(r"\W", "", simplified(text).lower())))


@cache
def _credits() -> re.Pattern[str]:
    return re.compile("|".join(resources.lines("recognition/data/credits.txt")))


def _is_english(text: str) -> bool:
    """Whisper writes English words even when sure that the accent is Chinese. "OK" and spelled letters say nothing."""
    return len(re.findall("[A-Za-z]{2,}", text)) >= ENGLISH_WORDS and language_of(text) == "en"


def _is_noise(no_speech: float, fit: float, seconds: float) -> bool:
    """Whisper half believes that a lone word is no speech, even a clear one, so only near certainty drops that."""
    return no_speech > 0.75 or (no_speech > 0.5 and fit < NOISE_FIT and seconds >= ONE_WORD_S)


def _text(tokens: Sequence[Token]) -> str:
    return b"".join(token.text for token in tokens).decode(errors="ignore")


def _fit(tokens: Sequence[Token]) -> float:
    return sum(math.log(token.probability) for token in tokens) / len(tokens) if tokens else -math.inf
