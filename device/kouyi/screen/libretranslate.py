"""LibreTranslate's endpoints, so that its clients work unchanged."""

import html
import re
from typing import Any

from aiohttp import web

from kouyi.errors import InputError
from kouyi.language.text import HAN, LATIN_WORD, language_of
from kouyi.screen.api import MOST_CHARACTERS
from kouyi.screen.bodies import Fields, RefusedError, answer, fields, text
from kouyi.screen.service import SERVICE, Service
from kouyi.turn import Language, Turn, other

CODES: dict[str, Language] = {"zh": "zh", "zh-hans": "zh", "zh-cn": "zh", "en": "en", "en-us": "en", "en-gb": "en"}
TRADITIONAL = ("zt", "zh-hant", "zh-tw")  # read, and never written
NAMES = {"en": "English", "zh": "Chinese"}
MOST_TEXTS = 1000
BATCH = 16
# What stays as it is. Each has one group, so that `split` gives the text at the even places.
KEPT = {
    "text": re.compile(r"([\r\n]+)"),
    "html": re.compile(
        r"(<!--.*?(?:-->|\Z)|<script\b.*?(?:</script>|\Z)|<style\b.*?(?:</style>|\Z)"
        r"""|<[/!?]?[a-z](?:[^<>"']|"[^"<]*"|'[^'<]*')*>)""",
        re.DOTALL | re.IGNORECASE,
    ),
}

routes = web.RouteTableDef()


@routes.get("/languages")
async def languages(_: web.Request) -> web.Response:
    return answer([{"code": code, "name": name, "targets": list(NAMES)} for code, name in NAMES.items()])


@routes.post("/detect")
async def detect(request: web.Request) -> web.Response:
    return answer([_detected(" ".join(_texts(await fields(request))))])


@routes.post("/translate")
async def translate(request: web.Request) -> web.Response:
    service, found = request.app[SERVICE], await fields(request)
    texts, source, target = _texts(found), _source(found), _target(found)
    form, most = str(found.get("format") or "text"), str(found.get("alternatives") or 0)
    if form not in KEPT:
        raise InputError("The format must be text or html.")
    if not re.fullmatch(r"[0-9]{1,3}", most):
        raise InputError("The field alternatives must be a whole number.")

    def work() -> list[dict[str, Any]]:
        results = [_translated(service, each, source, target, form, int(most)) for each in texts]
        if source is None:
            return [
                {**result, "detectedLanguage": _detected(each)} for each, result in zip(texts, results, strict=True)
            ]
        return results

    results = await service.lane_for(*texts).do(work)
    if isinstance(found["q"], list):
        return answer({name: [result[name] for result in results] for name in results[0]})
    return answer(results[0])


def _translated(
    service: Service, whole: str, source: Language | None, target: Language, form: str, most: int
) -> dict[str, Any]:
    """Line by line, or from tag to tag. Other wordings are offered only for a single piece."""
    pieces, is_html = KEPT[form].split(whole), form == "html"
    plain = {place: html.unescape(pieces[place]) if is_html else pieces[place] for place in range(0, len(pieces), 2)}
    places = [place for place, each in plain.items() if source != target and any(map(str.isalpha, each))]
    turns: list[Turn] = []
    for start in service.way.between(range(0, len(places), BATCH)):
        batch = [plain[place] for place in places[start : start + BATCH]]
        turns += service.interpreter.translate_many(batch, other(target))
    for place, turn in zip(places, turns, strict=True):
        before, _, after = plain[place].partition(plain[place].strip())
        pieces[place] = before + (html.escape(turn.translation, quote=False) if is_html else turn.translation) + after
    warnings = list(dict.fromkeys(warning for turn in turns for warning in turn.warnings))
    result: dict[str, Any] = {"translatedText": "".join(pieces), "warnings": warnings}
    if most:
        result["alternatives"] = (
            list(turns[0].alternatives[:most]) if len(pieces) == len(turns) == 1 and not is_html else []
        )
    return result


def _detected(whole: str) -> dict[str, Any]:
    """The confidence is the share of the words that are in the language's script. With no words it is 0."""
    found = language_of(whole)
    counts = {"zh": len(HAN.findall(whole)), "en": len(LATIN_WORD.findall(whole))}
    share = counts[found] / (sum(counts.values()) or 1) if found else 0.0
    return {"confidence": round(100 * share, 1), "language": found or "en"}


def _texts(found: Fields) -> list[str]:
    given = found.get("q")
    listed = given if isinstance(given, list) and given else [given]
    texts = [text({"q": each}, "q", MOST_CHARACTERS) for each in listed[: MOST_TEXTS + 1]]
    if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
        limit = f"{MOST_TEXTS:,} texts or {MOST_CHARACTERS:,} characters"
        raise RefusedError(413, "too_large", f"The field q holds more than the limit of {limit}.")
    return texts


def _source(found: Fields) -> Language | None:
    code = str(found.get("source") or "auto").lower()
    return None if code == "auto" else "zh" if code in TRADITIONAL else _known(code)


def _target(found: Fields) -> Language:
    return _known(text(found, "target", 20).lower())


def _known(code: str) -> Language:
    if code not in CODES:
        raise InputError(f"{code[:20]} is not supported: kouyi translates between zh and en.")
    return CODES[code]
