"""Dictionary and glossary names in English text, and the look-alikes that are left alone: bill, turkey, nice."""

from collections.abc import Iterator

from kouyi.lexicon.english.passage import Passage
from kouyi.lexicon.index import NAME_EN, NAME_SOUND, Index
from kouyi.lexicon.lists import cue, word_list
from kouyi.lexicon.names import AMBIGUOUS, FAMILIAR, WEAK_EN, Entry, Found, Name
from kouyi.lexicon.sounds import in_characters, merged, respelled
from kouyi.lexicon.words import stems

SHORTEST_UNCAPITALISED = 5  # letters, for a name that travellers seldom say
SHORTEST_MEDICINE = 6
MOST_SPACED_SYLLABLES = 4


def in_glossary(passage: Passage, index: Index) -> Iterator[Found]:
    singulars = [f"{_singular(passage, at)} " for at in range(len(passage.tokens))]
    for start in range(len(passage.tokens)):
        matches = dict(index.matches(NAME_EN, singulars, start)) | dict(index.matches(NAME_EN, passage.units, start))
        for end, value in matches.items():
            entry = Entry.decode(value)
            if passage.is_unbroken(start, end) and (end - start > 1 or not _is_lookalike(passage, start, entry)):
                yield passage.span(start, end, entry.name("glossary"))


def _singular(passage: Passage, at: int) -> str:
    key = passage.tokens[at].key
    if not key.endswith("s") or key.endswith("ss") or key in word_list("function_words"):
        return key
    known = [stem for stem in stems(key)[1:] if passage.words.record(stem, "en")]
    return max(known, key=lambda stem: passage.words.count(stem, "en"), default=key[:-1])


def _is_lookalike(passage: Passage, at: int, entry: Entry) -> bool:
    """A guest called Bill does not take over "the bill", nor a department called IT every "it"."""
    if not passage.is_ordinary(at) or entry.en.islower() or not entry.en.isalpha():
        return False
    if entry.en.isupper():
        return passage.tokens[at].key in word_list("function_words") and passage.tokens[at].text != entry.en
    held = passage.entries.get((at, at + 1))
    if entry.kind == "person" or (held and WEAK_EN in held.flags and entry.kind in ("term", "place")):
        subject = passage.tokens[at].text.istitle() and passage.precedes("en_after_subject", at + 1)
        return not (
            passage.has_capital(at)
            or subject
            or passage.follows("en_name_is", at)
            or passage.follows("en_bound_for", at)
        )
    return False


def in_dictionary(passage: Passage) -> Iterator[Found]:
    for (start, end), entry in passage.entries.items():
        if _is_meant(passage, start, end, entry):
            yield passage.span(start, end, entry.name())


def _is_meant(passage: Passage, start: int, end: int, entry: Entry) -> bool:
    first, familiar = passage.tokens[start], FAMILIAR in entry.flags
    letters = "".join(token.key for token in passage.tokens[start:end])
    if _is_part_of_word(passage, start, end) or passage.precedes("en_fixed_phrase", end):
        return False
    if not familiar and "'" in entry.en and "'" not in passage.spelled(start, end):  # Tongan is not Tong'an
        return False
    if len(letters) <= 2 and entry.kind != "person":  # US, UK and LA
        return first.text.isupper() or letters not in word_list("function_words") | {"la"}
    capitals = passage.has_capital(start) or (
        first.text[0].isupper() and end - start > 1 and passage.has_capital(end - 1)
    )
    alone = not passage.has_capital(start - 1) and not passage.has_capital(end)
    if WEAK_EN not in entry.flags:
        return familiar or (alone and (capitals or len(letters) >= SHORTEST_UNCAPITALISED))
    if capitals and end - start > 1:
        return True
    if capitals and not familiar:  # a little-known place needs both its capital and a cue: "a ticket to Cork"
        return alone and entry.kind == "place" and _is_cued(passage, start, end, entry)
    if capitals:
        return alone and not (entry.kind == "person" and passage.follows("en_determiner", start))
    return familiar and _is_cued(passage, start, end, entry)


def _is_cued(passage: Passage, start: int, end: int, entry: Entry) -> bool:
    """With no capital to go by: "Bill is here", "flying to turkey"."""
    first = passage.tokens[start]
    if entry.kind == "person":
        return first.text.istitle() and not passage.title_case and bool(passage.precedes("en_after_subject", end))
    return entry.kind == "place" and bool(
        passage.follows("en_bound_for", start) and passage.precedes("en_after_noun", end)
    )


def _is_part_of_word(passage: Passage, start: int, end: int) -> bool:
    """True of the "Ali" of "ali-express", but not of either end of "Beijing-Shanghai"."""
    before, after = passage.tokens[start].start, passage.tokens[end - 1].end
    joined = [
        at for at, mark in ((start - 1, before - 1), (end, after)) if mark > 0 and passage.text[mark : mark + 1] == "-"
    ]
    return any(
        passage.token(at).key.isalpha() and passage.token(at).text.islower() and passage.is_ordinary(start)
        for at in joined
    )


def misspelled_medicines(passage: Passage) -> Iterator[Found]:
    for at, token in enumerate(passage.tokens):
        if len(token.key) >= SHORTEST_MEDICINE and (at, at + 1) not in passage.entries and passage.is_unknown(at):
            value = passage.words.index.get(NAME_SOUND + respelled(token.key))
            if value and AMBIGUOUS not in (entry := Entry.decode(value)).flags:
                yield passage.span(at, at + 1, entry.name("sound"))


def by_sound(passage: Passage) -> Iterator[Found]:
    """Pinyin back to characters, however it is spaced or accented: Gugong, "Wang Fu Jing", Wangfujin."""
    for start in range(len(passage.tokens)):
        sounds: list[str] = []
        unknown = False
        for end in range(start + 1, start + 1 + MOST_SPACED_SYLLABLES):
            if passage.token(end - 1).key in word_list("function_words") - {"an"} or not (
                more := passage.pinyin(end - 1)
            ):
                break
            sounds += more
            unknown |= not passage.is_ordinary(end - 1)
            if unknown and (start, end) not in passage.entries and passage.is_unbroken(start, end):
                yield from _sounding(passage, start, end, sounds)


def _sounding(passage: Passage, start: int, end: int, sounds: list[str]) -> Iterator[Found]:
    index = passage.words.index
    spelled = index.get(f"{NAME_EN}{''.join(sounds)} ")
    value = spelled or index.get(NAME_SOUND + "".join(map(merged, sounds)))
    entry = Entry.decode(value) if value else None
    if not entry or entry.kind == "person" or FAMILIAR not in entry.flags or AMBIGUOUS in entry.flags:
        return
    record = passage.words.record(entry.zh, "zh")
    exact = spelled or (record and [syllable[:-1] for syllable in record.pinyin.split()] == sounds)
    located = passage.follows("en_at", start)
    if len(sounds) > 2 or (exact and (located or (end - start == 1 and passage.is_rare(start)))):
        yield passage.span(start, end, entry.name("dictionary" if exact else "sound"))


def unknown(passage: Passage) -> Iterator[Found]:
    """A lone capitalised word that nothing explains. A place in pinyin gets characters; the rest stay as spelled."""
    for at, token in enumerate(passage.tokens):
        if not token.text.istitle() or not passage.has_capital(at) or not passage.is_rare(at):
            continue
        if passage.has_capital(at - 1) or passage.has_capital(at + 1):
            continue
        located = passage.follows("en_at", at)
        sounds = passage.pinyin(at) if located and cue("en_like_pinyin").search(token.key) else []
        if len(sounds) > 1:
            zh = passage.words.name_sounding(sounds) or in_characters(sounds)
            yield passage.span(at, at + 1, Name(zh, token.text, "place", "guess"))
        elif passage.is_unknown(at):
            yield passage.span(at, at + 1, Name(token.text, token.text, "place" if located else "term", "guess"))
