"""What the handlers share: the Interpreter, the queues, and the conversations."""

import asyncio
import gc
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakSet

from aiohttp import web

from kouyi.audio.devices import Microphone, Speaker
from kouyi.audio.hardware import DeviceSpeaker
from kouyi.interpreter import Interpreter
from kouyi.live.events import Event, Heartbeat, Problem, StateChanged, TurnDone
from kouyi.live.loop import Loop
from kouyi.screen.bodies import busy
from kouyi.screen.lanes import Lane, Rationed, RightOfWay
from kouyi.screen.room import Room
from kouyi.screen.sound import ChosenMicrophone
from kouyi.turn import Language

MOST_ROOMS = 24
TEXT_PLACES = 64
SOUND_PLACES = 8
DOCUMENT_PLACES = 8
DOCUMENT_CHARACTERS = 500  # longer text waits in a queue of its own
KEPT_S = 30  # a browser's conversation waits this long for its page to come back
COLLECT_EVERY_S = 3
TIMED_TURNS = 200
CLOSING_S = 0.5


class Hook(Protocol):
    """Whatever else follows the device's own loop: buttons, an LED, a watchdog."""

    def connect(self, loop: Loop) -> None: ...

    def show(self, event: Event) -> None: ...


@dataclass(frozen=True)
class Options:
    report: Callable[[str], None]  # is told of faults, never of what was said
    hook: Hook
    sound: tuple[Microphone, Speaker] | None = None  # the device's own
    token: str | None = None
    settings_file: Path | None = None
    source: Language | None = None  # of hands-free speech


class Service:
    """Make it on the server's thread."""

    def __init__(self, interpreter: Interpreter, options: Options) -> None:
        self.interpreter, self.options = interpreter, options
        self.way = RightOfWay()
        self.text, self.sound = Lane(TEXT_PLACES), Lane(SOUND_PLACES)  # the API's
        self.documents = Lane(DOCUMENT_PLACES)
        self.pages, self.office = Lane(TEXT_PLACES), Lane(TEXT_PLACES)  # for what visitors and the operator ask
        self.timings_ms: deque[Mapping[str, float]] = deque(maxlen=TIMED_TURNS)
        self._rooms: dict[str, Room] = {}
        self._ended: WeakSet[Room] = WeakSet()
        self._own = options.sound and Room(interpreter, options.sound, self._observe, options.source)
        if self._own:
            options.hook.connect(self._own.loop)
            self._own.start()

    def lane_for(self, *texts: str) -> Lane:
        """A sentence never waits behind a document."""
        return self.documents if sum(map(len, texts)) > DOCUMENT_CHARACTERS else self.text

    def room_for(self, key: str, local: bool) -> Room:
        """The device's own conversation goes to one page on the device. Every other page has one to itself."""
        if local and self._own and key not in self._rooms and (self._own.page is None or self._own.key == key):
            return self._own
        if key not in self._rooms:
            if len(self._rooms) >= MOST_ROOMS:
                left = [(room.left_s, name) for name, room in self._rooms.items() if room.page is None]
                if not left:
                    raise busy()
                self._end(min(left)[1])
            self._rooms[key] = Room(Rationed(self.interpreter), None, self._observe, self.options.source)
            self._rooms[key].start()
        return self._rooms[key]

    def apply(self, changes: Mapping[str, object]) -> None:
        """Changed settings take effect at once."""
        settings = self.interpreter.settings = replace(self.interpreter.settings, **dict[str, Any](changes))
        for room in self._all_rooms():
            room.configure()
        microphone, speaker = self.options.sound or (None, None)
        if isinstance(microphone, ChosenMicrophone):
            microphone.name = settings.microphone
        if isinstance(speaker, DeviceSpeaker) and speaker.name != settings.speaker:
            speaker.name = settings.speaker
            asyncio.get_running_loop().run_in_executor(None, speaker.close)  # which waits for what is being said

    async def keep_time(self) -> None:
        """Wipes idle conversations and ends deserted ones. With no loop of the device's own, it feeds the hook."""
        if not self._own:
            self.options.hook.show(StateChanged("ready"))
        for second in count():
            await asyncio.sleep(1)
            if not self._own:
                self.options.hook.show(Heartbeat())
            if self._ended and second % COLLECT_EVERY_S == 0:
                gc.collect()  # a loop is a cycle that holds megabytes, which Python by itself seldom collects
            self._tick()

    def close(self) -> None:
        for room in self._all_rooms():
            room.close()
        for room in self._all_rooms():
            room.close(CLOSING_S)
        for lane in (self.text, self.documents, self.sound, self.pages, self.office):
            lane.close()

    def _end(self, key: str) -> None:
        self._ended.add(room := self._rooms.pop(key))
        room.close()

    def _tick(self) -> None:
        for key, room in list(self._rooms.items()):
            if room.page is None and time.monotonic() - room.left_s > KEPT_S:
                self._end(key)
        for room in self._all_rooms():
            room.tick()

    def _all_rooms(self) -> list[Room]:
        return [*self._rooms.values(), *([self._own] if self._own else [])]

    def _observe(self, room: Room, event: Event) -> None:
        if room.own_sound:
            self.options.hook.show(event)
        if isinstance(event, StateChanged):
            self.way.mark(room, event.state in ("hearing", "thinking"))
        elif isinstance(event, TurnDone) and "wait" in event.turn.timings_ms:
            self.timings_ms.append(event.turn.timings_ms)
        elif isinstance(event, Problem) and room.own_sound:
            self.options.report(event.message)


SERVICE = web.AppKey("service", Service)
