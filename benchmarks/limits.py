"""Each stated limit, reached and then passed, in a process whose memory and processor time are capped.

python -m benchmarks.limits EVAL [--only text|recording|sheets|requests]

The exit status is 1 unless all that is within a limit is done, and all that is past one is refused.
"""

import argparse
import json
import os
import random
import re
import resource
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.api import peak_mb, server
from benchmarks.common import table
from benchmarks.processes import Run, command, corpus_pairs, write_sheet, write_speech
from kouyi.audio.files import LONGEST_S
from kouyi.files import models_home
from kouyi.interpreter import MAX_CHARACTERS
from kouyi.lexicon.glossary import MAX_TERMS
from kouyi.screen import api
from kouyi.translation.memory.phrasebook import MAX_PHRASES

MEMORY = {resource.RLIMIT_DATA: 1 << 30}  # all that it may write, touched or not
WORKING = MEMORY | {resource.RLIMIT_CPU: 1200}
REFUSING = MEMORY | {resource.RLIMIT_CPU: 10}
BASE = ["--recognizer", "whisper-base"]


def within(name, arguments, lines=()):
    run = command(arguments, lines, caps=WORKING)
    return name, run, run.status == 0


def past(name, arguments, lines=()):
    run = command(arguments, lines, caps=REFUSING)
    return name, run, run.status == 2 and "limit" in run.message


def text(evaluation, folder):
    chinese, english = (" ".join(side) for side in zip(*corpus_pairs(20_000), strict=True))
    yield within("200,000 characters of English", ["translate"], [english[:MAX_CHARACTERS]])
    yield within("200,000 of Chinese, with no marks", ["translate"], [re.sub(r"\W", "", chinese)[:MAX_CHARACTERS]])
    yield past("a line of 200 MB", ["translate"], ["no end " * 1000] * 30_000)


def recording(evaluation, folder):
    path = write_speech(folder / "long.wav", evaluation, LONGEST_S)
    yield within("3 hours of speech", ["interpret", path, *BASE])
    yield past("3 hours and a minute", ["interpret", write_speech(path, evaluation, LONGEST_S + 60), *BASE])


def sheets(evaluation, folder):
    for option, most, row in (
        ("glossary", MAX_TERMS, "{name}厅,Hall {number},place"),
        ("phrasebook", MAX_PHRASES, "请问{name}厅几点开门？,When does hall {number} open?"),
    ):
        arguments = ["translate", "请带我去翠翠锦云松厅。", f"--{option}", folder / "sheet.csv"]
        for attempt, count in ((within, most), (past, most + 1)):
            write_sheet(folder / "sheet.csv", count, row)
            yield attempt(f"a {option} of {count:,} rows", arguments)


def requests(evaluation, folder):
    """The server's peak is that of all its requests so far."""
    english = " ".join(en for _, en in corpus_pairs(1000))
    numerals = "".join(random.Random(0).choices("一二三四五六七八九十百千万", k=api.MOST_CHARACTERS))
    speech = write_speech(folder / "request.wav", evaluation, api.LONGEST_RECORDING_S).read_bytes()
    cases = [
        ("HTTP: 20,000 characters", "translate", {"text": english[: api.MOST_CHARACTERS]}, 200),
        ("HTTP: 20,000 random numerals", "translate", {"text": numerals}, 200),
        ("HTTP: 20,001 characters", "translate", {"text": english[: api.MOST_CHARACTERS + 1]}, 413),
        ("HTTP: 2,000 characters to say", "say", {"text": english[: api.MOST_SPOKEN_CHARACTERS]}, 200),
        ("HTTP: 5 minutes of speech", "interpret", speech, 200),
        ("HTTP: a recording of 33 MB", "interpret", bytes(33 << 20), 413),
    ]
    with server("whisper-base") as (url, pid):
        for kind, most in WORKING.items():
            resource.prlimit(pid, kind, (most, most))
        for name, path, body, wanted in cases:
            connection, start = HTTPConnection(urlsplit(url).netloc), time.perf_counter()
            connection.request(
                "POST",
                f"/api/{path}",
                body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode(),
            )
            status = connection.getresponse().status
            yield name, Run(time.perf_counter() - start, peak_mb(pid), status, ""), status == wanted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evaluation")
    parser.add_argument("--only", choices=["text", "recording", "sheets", "requests"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(KOUYI_MODELS=str(models_home()), KOUYI_HOME=folder)
        parts = (part for part in (sheets, recording, text, requests) if args.only in (None, part.__name__))
        results = [result for part in parts for result in part(args.evaluation, Path(folder))]
    body = [[name, *run[:3], "yes" if right else f"NO {run.message}"] for name, run, right in results]
    table(["Input", "Seconds", "Peak MB", "Status", "As stated"], body)
    return int(not all(right for *_, right in results))


if __name__ == "__main__":
    sys.exit(main())
