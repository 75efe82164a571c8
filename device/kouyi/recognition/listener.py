"""From a recording of any length to what was said in it."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from kouyi.audio.files import RATE, Recording, check_length, resample, stream_audio
from kouyi.audio.samples import as_mono, levelled, loudness
from kouyi.audio.speech import SpeechFinder
from kouyi.lexicon import Lexicon
from kouyi.recognition import LONGEST_UTTERANCE_S, Listening, Recognizer
from kouyi.recognition.characters import respelled
from kouyi.recognition.transcripts import WORD_S, stitched, wordless
from kouyi.stopwatch import Stopwatch
from kouyi.turn import Audio, Doubt, Transcript, Utterance

SKIPPED_S = 1.2  # so long with no word is searched for speech
BYSTANDER = 1 / 3  # of the speaker's loudness. A live turn has one speaker, but a recording may have a far one too.
MOST_CUTS = 2  # of a piece, and then of its halves
PIECES_KEPT = 2  # in memory, so that a question can play words back
INCOMPLETE = Doubt("untranslatable", "")  # some of the speech has no words


class _Piece(NamedTuple):
    start_s: float
    heard: Transcript
    doubts: tuple[Doubt, ...] = ()


class Listener:
    def __init__(self, recognizer: Recognizer, lexicon: Lexicon) -> None:
        self._recognizer, self._lexicon = recognizer, lexicon
        self._idle_finders = [SpeechFinder()]

    def listen(
        self,
        audio: Audio | Recording,
        options: Listening,
        watch: Stopwatch,
        progress: Callable[[float], None] | None = None,
    ) -> Utterance:
        """A file is read as it is heard, so memory does not grow with its length."""
        pieces: list[_Piece] = []
        sound = deque[tuple[float, Audio]](maxlen=PIECES_KEPT)
        for start_s, speech in watch.each("detection", self._pieces(audio, options.trimmed, watch)):
            with watch.timing("recognition"):
                pieces += self._all_of(start_s, speech, options)
            sound.append((start_s, speech))
            if progress:
                progress(start_s + speech.seconds)
        heard = stitched([(piece.start_s, piece.heard) for piece in pieces], options.language)
        return Utterance(heard, tuple(sound), unsure=tuple(doubt for piece in pieces for doubt in piece.doubts))

    def _all_of(self, start_s: float, speech: Audio, options: Listening, cuts: int = MOST_CUTS) -> list[_Piece]:
        """Whisper may stop at a pause, or pass over a second voice. Then each side of the pause is heard alone."""
        whole = self._transcribe(start_s, speech, options)
        language = whole.heard.language
        since_s, until_s = wordless(whole.heard, speech.seconds)
        if until_s - since_s < SKIPPED_S:
            return [whole]
        unheard = speech.between(since_s, until_s)
        faint = BYSTANDER * loudness(speech) if options.trimmed else 0
        with self._finder() as finder:
            if loudness(unheard) < faint or not finder.holds_speech(unheard):
                return [whole]
            halves = finder.halves(speech, since_s - WORD_S / 2 if since_s else until_s) if cuts else []
        parts: list[_Piece] = []
        near = [(at_s, half) for at_s, half in halves if loudness(half) >= faint]
        for at_s, half in near:
            own = self._all_of(start_s + at_s, half, options, cuts - 1)
            if any(part.heard.language != language and _is_unsure(part.heard) for part in own):
                own = self._all_of(start_s + at_s, half, replace(options, language=language), cuts - 1)
            parts += own
        had = _size(whole.heard) if len(near) == len(halves) else 0  # or its words may have been the bystander's
        more = sum(_size(part.heard) for part in parts) > had + 1
        return parts if more else [whole._replace(doubts=(*whole.doubts, INCOMPLETE))]

    def _transcribe(self, start_s: float, speech: Audio, options: Listening) -> _Piece:
        heard = self._recognizer.transcribe(speech, options.language, options.hints)
        if not options.respell:
            return _Piece(start_s, heard)
        return _Piece(start_s, *respelled(heard, options.hints, self._lexicon))

    def _pieces(self, audio: Audio | Recording, trimmed: bool, watch: Stopwatch) -> Iterator[tuple[float, Audio]]:
        if isinstance(audio, Audio):
            audio = as_mono(audio)
            check_length(audio.seconds, "The sound")
            audio = resample(audio, RATE)
            if trimmed and 0 < audio.seconds <= LONGEST_UTTERANCE_S:
                yield 0.0, Audio(levelled(audio.samples), RATE)
                return
        blocks = [audio] if isinstance(audio, Audio) else watch.each("reading", stream_audio(audio))
        with self._finder() as finder:
            yield from finder.utterances(blocks)

    @contextmanager
    def _finder(self) -> Iterator[SpeechFinder]:
        """One that no other thread is using."""
        try:
            finder = self._idle_finders.pop()
        except IndexError:
            finder = SpeechFinder()
        try:
            yield finder
        finally:
            self._idle_finders.append(finder)


def _size(heard: Transcript) -> int:
    """In English words, Chinese characters and digits."""
    return len(re.findall(r"[A-Za-z']+|\w", heard.text))


def _is_unsure(heard: Transcript) -> bool:
    return 2 * sum(word.doubtful for word in heard.words) >= len(heard.words)
