"""Greedy decoding that keeps each token's probability and rivals, and stops loops."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from kouyi.recognition.hints import Hints
from kouyi.recognition.whisper.network import END, Floats, Network, Step
from kouyi.turn import Language

UNFINISHED = re.compile(rb"[\xc0-\xef]\Z|[\xe0-\xef][\x80-\xbf]\Z")  # UTF-8 that stops inside a character
DIGIT = re.compile(rb" ?[0-9]")
NUMERAL = re.compile(" ?(?:零|一|二|两|兩|三|四|五|六|七|八|九|十|百)".encode())
IN_A_CODE = re.compile(rb"[0-9A-Za-z][ .,:-]?\Z")
CODE_LETTER = re.compile(rb" ?[A-Z]")
CODE_TOKENS = 3  # of digits, before the letter of a seat or a gate
RIVALS = 4
MOST_CHOICES = 100
HINT_START_LOSS, HINT_LOSS = 5.0, 12.0  # the log-odds that a hint may lose to the best tokens
NEGLIGIBLE = 9.0  # logits this far below the best count for nothing
TOKENS_PER_S = 14  # more than the fastest talker, in the rarest characters
REPEATS = {1: 12, 2: 8, 3: 5}  # how often people do say a run of so many tokens (零零零, "help, help"); longer: 3


@dataclass(frozen=True)
class Token:
    id: int
    text: bytes  # may be part of a character
    probability: float
    rivals: tuple[tuple[bytes, float], ...]
    attention: Floats


def search(network: Network, step: Step, language: Language, seconds: float, hints: Hints) -> list[Token]:
    """The tokens that follow `step`, which ends with the prompt."""
    tokens: list[Token] = []
    text = b""
    while len(tokens) < min(8 + TOKENS_PER_S * seconds, 400):
        choices = _Choices(network, step, language, text)
        hinted = _hinted(choices, hints) if hints else None
        taken, step = hinted or ([choices.best()], step)
        if taken[-1].id == END:
            break
        tokens += taken
        text += b"".join(token.text for token in taken)
        if period := loop_period([token.id for token in tokens]):
            return _without_loop(tokens, period)
        step = network.advance(step, [taken[-1].id])
    return tokens


class _Choices:
    """The tokens that may come next, likeliest first."""

    def __init__(self, network: Network, step: Step, language: Language, text: bytes) -> None:
        self.network, self.step, self.language, self.text = network, step, language, text
        logits = network.logits(step, language)
        near = np.flatnonzero(logits > logits.max() - NEGLIGIBLE)
        odds = np.exp(logits[near] - logits.max())
        order = np.argsort(-odds)[:MOST_CHOICES]
        self._ids, self._probabilities = network.tokens[language][near[order]].tolist(), odds[order] / odds.sum()
        if language == "zh" and DIGIT.match(network.text(self._ids[0])) and not IN_A_CODE.search(text[-2:]):
            self._prefer_numerals()

    def _prefer_numerals(self) -> None:
        """Whisper's digits garble what was said: 3.51元 for 三块五一个. So any numerals get their chance."""
        texts = [self.network.text(token) for token in self._ids]
        digits, numerals = (np.array([bool(kind.match(text)) for text in texts]) for kind in (DIGIT, NUMERAL))
        if numerals.any() and not self._digits_end_in_letter():
            chances = self._probabilities * ~digits
            chances[numerals] *= 1 + self._probabilities[digits].sum() / chances[numerals].sum()
            order = np.argsort(-chances)[: (~digits).sum()]
            self._ids, self._probabilities = [self._ids[at] for at in order], chances[order]

    def _digits_end_in_letter(self) -> bool:
        """After numerals Whisper leaves a letter out: 二十三 for seat 23A."""
        network, step, token = self.network, self.step, self._ids[0]
        for _ in range(CODE_TOKENS):
            step = network.advance(step, [token])
            token = int(network.tokens[self.language][network.logits(step, self.language).argmax()])
            if not DIGIT.match(network.text(token)):
                break
        return bool(CODE_LETTER.match(network.text(token)))

    def __iter__(self) -> Iterator[tuple[int, bytes, float]]:
        for token, probability in zip(self._ids, self._probabilities, strict=True):
            if _may_follow(self.text, text := self.network.text(token)):
                yield token, text, float(probability)

    def at_least(self, probability: float) -> Iterator[tuple[int, bytes, float]]:
        return takewhile(lambda choice: choice[2] >= probability, self)

    def best(self) -> Token:
        return self.token(*next(iter(self), (END, b"", 1.0)))

    def token(self, chosen: int, text: bytes, probability: float) -> Token:
        rivals = ((rival, chance) for token, rival, chance in self if token != chosen)
        return Token(chosen, text, probability, tuple(islice(rivals, RIVALS)), self.step.attention)

    def after(self, token: Token) -> "_Choices":
        return _Choices(
            self.network, self.network.advance(self.step, [token.id]), self.language, self.text + token.text
        )


def _hinted(choices: _Choices, hints: Hints) -> tuple[list[Token], Step] | None:
    """A whole hint from here on, and the step before its last token, if it is nearly as likely as the best tokens.

    Favouring one token at a time would leave the starts of hints scattered through other speech.
    """
    taken: list[Token] = []
    written, loss = b"", 0.0
    while True:
        best = choices.best().probability
        least = best * math.exp(-(HINT_LOSS - loss if taken else HINT_START_LOSS))
        likely = choices.at_least(least)
        found = next((choice for choice in likely if choice[1].strip() and hints.first_from(written + choice[1])), None)
        if found is None:
            return None
        taken.append(choices.token(*found))
        written, loss = written + found[1], loss + math.log(best / found[2])
        if hints.first_from(written) == written.lower():
            return (taken, choices.step) if loss <= hints.allowance(written) else None
        choices = choices.after(taken[-1])


def _may_follow(text: bytes, token: bytes) -> bool:
    """A character is finished before anything else comes, the end included, and there is no end before a start.

    A colon comes only in a time, since elsewhere it follows an invented speaker's name.
    """
    if bool(UNFINISHED.search(text[-2:])) != continues_character(token):
        return False
    return text[-1:].isdigit() if token == b":" else bool(text or token.strip())


def continues_character(token: bytes) -> bool:
    return b"\x80" <= token < b"\xc0"


def loop_period(ids: Sequence[int]) -> int:
    """The length of a run that the tokens end by repeating too often, or 0."""
    for period in range(1, len(ids) // 4 + 1):
        times = REPEATS.get(period, 3) + 1
        if ids[-1] == ids[-1 - period] and list(ids[-period * times :]) == list(ids[-period:]) * times:
            return period
    return 0


def _without_loop(tokens: list[Token], period: int) -> list[Token]:
    end = len(tokens)
    while end > period and tokens[end - 1].id == tokens[end - 1 - period].id:
        end -= 1
    return tokens[:end]
