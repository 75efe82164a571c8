from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kouyi.audio.files import joined
from kouyi.recognition import load_recognizer
from kouyi.recognition.hints import NO_HINTS, hints_for
from kouyi.recognition.transcripts import transcript_of
from kouyi.recognition.whisper import is_credit
from kouyi.recognition.whisper.search import loop_period
from kouyi.recognition.whisper.words import align
from kouyi.turn import Term, Transcript, Word
from tests.sounds import letters, rumble, silence, spoken


@pytest.fixture(scope="module")
def whisper():
    return load_recognizer("whisper-base", threads=1)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Could you please call a taxi for me?", "en"),
        ("Thank you.", "en"),
        ("Doctor!", "en"),
        ("请问这个东西多少钱？", "zh"),
        ("我们明天早上去机场。", "zh"),
    ],
)
def test_hears_both_languages_unprompted(whisper, text, language):
    transcript = whisper.transcribe(spoken(text))
    assert (letters(transcript.text), transcript.language) == (letters(text), language)
    assert "".join(word.text for word in transcript.words) == transcript.text


@pytest.mark.parametrize(
    ("written", "language"),
    [("So he called and asked again", "en"), ("OK", "zh"), ("Z H A N G", "zh"), ("我住在Hilton Garden Inn", "zh")],
)
def test_english_words_in_a_chinese_accent_are_english(whisper, monkeypatch, written, language):
    tokens = whisper._read(whisper._network.begin(sound := spoken("请问这个东西多少钱？"))[0], "zh", sound, NO_HINTS)
    monkeypatch.setattr(whisper, "_read", lambda *_: [replace(tokens[0], text=written.encode())])
    assert whisper.transcribe(sound).language == language
    assert whisper.transcribe(sound, "zh").language == "zh"


def test_a_seat_keeps_its_letter_though_other_numbers_are_numerals(whisper):
    assert "35D" in whisper.transcribe(spoken("我的座位是35D。"), "zh").text
    assert "三十五" in whisper.transcribe(spoken("我的座位是35号。"), "zh").text


def test_words_have_times_and_confidence(whisper):
    first, second = spoken("Good morning."), spoken("Where is the museum?")
    words = whisper.transcribe(joined([first, silence(1), second])).words
    by_text = {letters(word.text): word for word in words}
    assert by_text["morning"].end_s < first.seconds + 1.1
    assert by_text["museum"].start_s > first.seconds + 1.2
    assert all(earlier.end_s <= later.start_s for earlier, later in pairwise(words))
    assert 0.8 < by_text["museum"].confidence <= 1


@pytest.mark.parametrize("language", [None, "zh", "en"])
@pytest.mark.parametrize("sound", [silence(0.02), silence(2), rumble(3)])
def test_invents_nothing_where_nobody_speaks(whisper, sound, language):
    assert whisper.transcribe(sound, language).text == ""


def test_a_loop_is_stopped_but_repeated_digits_are_not():
    assert loop_period([9, *[1, 2, 3, 4, 5] * 4]) == 5
    assert loop_period([9, *[0] * 8]) == loop_period([1, 2] * 4) == 0


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12))
def test_alignment_recovers_the_stretch_that_each_token_attends_to(lengths):
    attention = np.eye(len(lengths), dtype=np.float32).repeat(lengths, axis=1)
    assert align(attention) == [0, *np.cumsum(lengths)[:-1]]


def test_a_hint_is_taken_whole_where_it_was_said_and_leaves_other_speech_alone(whisper):
    hints = hints_for((Term("白鹭洲", "Egret Isle", "place"),))
    assert "egretisle" in letters(whisper.transcribe(spoken("I am looking for Egret Isle."), "en", hints).text)
    other = spoken("I regret that the aisle seat is taken.")
    assert whisper.transcribe(other, "en", hints).text == whisper.transcribe(other, "en").text


def test_medicines_and_numbers_are_never_favoured():
    hints = hints_for((Term("头孢克肟", "cefixime", "medicine"), Term("三号厅", "Hall 3"), Term("翡翠厅", "Jade Hall")))
    assert [hints.first_from(start) for start in (b" cef", b" Hall", b" Jade")] == [None, None, b" jade hall"]


def test_the_closing_words_of_videos_are_never_believed(whisper):
    assert whisper.transcribe(spoken("Thanks for watching, and see you in the next video!"), "en").text == ""
    assert is_credit("請不吝點贊 訂閱 轉發")
    assert not any(map(is_credit, ["See you next time.", "Thanks for waiting.", "这部电影有字幕吗？"]))


def test_speech_after_a_pause_is_not_passed_over(interpreter):
    sound = joined([spoken("请问这个多少钱？"), silence(0.8), spoken("It is twenty dollars for the small one.")])
    heard = interpreter.listen(sound).text
    assert "多少钱" in heard
    assert "small one" in heard


@pytest.mark.parametrize(("gain", "live", "missed"), [(0.1, True, False), (0.1, False, True), (1, True, True)])
def test_a_faint_voice_behind_a_live_turn_is_a_bystander(interpreter, monkeypatch, gain, live, missed):
    answers = iter([transcript_of([Word("Hello", 0.1, 0.4, 0.9)], "en")])
    monkeypatch.setattr(interpreter.recognizer, "transcribe", lambda *_: next(answers, Transcript("", "en")))
    other = spoken("It is twenty dollars for the small one.")
    sound = joined([spoken("Hello."), silence(0.8), replace(other, samples=other.samples * gain)])
    assert bool(interpreter.interpret(sound, trimmed=live).warnings) == missed


def test_speech_that_gets_no_words_is_warned_of(interpreter, monkeypatch):
    first = transcript_of([Word("Hello", 0.1, 0.4, 0.9)], "en")
    answers = iter([first])
    monkeypatch.setattr(interpreter.recognizer, "transcribe", lambda *_: next(answers, Transcript("", "en")))
    turn = interpreter.interpret(spoken("Hello, I would like to change my booking for tomorrow night."))
    assert "missing" in turn.warnings[-1]
