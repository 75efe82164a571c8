"""What the loop costs while it only listens, and whether its memory grows.

python -m benchmarks.live_endurance idle EVAL [--seconds N]
python -m benchmarks.live_endurance memory EVAL [--turns N]
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from threading import Thread

import numpy as np

from benchmarks.common import btec, table
from benchmarks.live_turns import background, noises
from kouyi import Interpreter, heap
from kouyi.audio.files import RATE, joined
from kouyi.audio.standins import RecordedMicrophone, SilentSpeaker
from kouyi.live.events import Problem, TurnDone
from kouyi.live.health import health
from kouyi.live.loop import Loop
from kouyi.turn import Audio
from tests.live.room import Room


def cpu_s(pid):
    """Of a process and of its children, which serve the sound devices."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_s, children))


def idle(args):
    """The real `kouyi talk`, through PyAudio, in a virtual room with street and cabin noise."""
    noise = Audio(background(noises(args.evaluation)[:3], args.seconds * RATE, -41), RATE)
    with closing(Room()) as room:
        room.start()
        command = [Path(sys.executable).with_name("kouyi"), "talk", "--recognizer", args.recognizer]
        options = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | room.environment, **options) as talk:
            try:
                assert (line := talk.stderr.readline()).startswith("Ready"), line
                time.sleep(2)
                Thread(target=room.say, args=[noise], daemon=True).start()
                before_s = cpu_s(talk.pid)
                time.sleep(args.seconds + 1)
                share = (cpu_s(talk.pid) - before_s) / (args.seconds + 1)
            finally:
                talk.terminate()
    table(["Listening", "Share of a core %"], [[f"{args.seconds} s of noise", 100 * share]])


def memory(args):
    """Short travel sentences, all different, in our voices, faster than real time. Every answer is synthesized."""
    heap.tune()  # as the command does
    interpreter, rows, count = Interpreter(recognizer=args.recognizer, questions="off", mode="hands-free"), [], 0
    interpreter.warm()
    texts = [text for zh, (en, *_) in btec(args.evaluation) if len(en.split()) <= 7 for text in (zh, en)]

    def sound():
        for text in islice(cycle(dict.fromkeys(texts)), 2 * args.turns):
            if count < args.turns:
                yield from (joined(interpreter.say(text)), Audio(np.zeros(2 * RATE, np.float32), RATE))

    def note(event):
        nonlocal count
        assert not isinstance(event, Problem), event
        if isinstance(event, TurnDone):
            count += 1
            if count % max(args.turns // 10, 1) == 0:
                rows.append([count, health().resident_mb])
                print(*rows[-1], file=sys.stderr)

    Loop(interpreter, RecordedMicrophone(sound(), live=False), SilentSpeaker(), note).run()
    table(["Turns", "Resident MB"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["idle", "memory"])
    parser.add_argument("evaluation")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--recognizer", default="whisper-base")
    args = parser.parse_args()
    (idle if args.measure == "idle" else memory)(args)


if __name__ == "__main__":
    main()
