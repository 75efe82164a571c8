"""The HTTP API: text or a recording in, JSON and speech out. Each request stands alone, and nothing of it is kept."""

import base64
import io
from collections.abc import Iterable
from dataclasses import dataclass

from aiohttp import web

from kouyi.audio.files import read_audio, wav_bytes
from kouyi.screen.bodies import Fields, answer, fields, language, switch, text, upload
from kouyi.screen.service import SERVICE, Service
from kouyi.turn import Audio, Turn

MOST_CHARACTERS = 20_000
MOST_SPOKEN_CHARACTERS = 2_000
MOST_RECORDING_BYTES = 32 * 2**20
LONGEST_RECORDING_S = 300

routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Wanted:
    """The form of the answer."""

    wav: bool
    speech: bool
    slow: bool


@routes.get("/health")
async def health(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    sound = "device" if service.options.sound else "browser"
    interpreter = service.interpreter
    return answer(
        {"status": "ok", "recognizer": interpreter.recognizer_name, "board": interpreter.board.name, "sound": sound}
    )


@routes.post("/api/translate")
async def translate(request: web.Request) -> web.Response:
    service, found = request.app[SERVICE], await fields(request)
    wanted, source = _wanted(request, found), language(found, "source")
    aloud = wanted.wav or wanted.speech
    said = text(found, "text", MOST_SPOKEN_CHARACTERS if aloud else MOST_CHARACTERS)

    def work() -> web.Response:
        service.way.give()
        return _result(service, service.interpreter.translate(said, source), wanted)

    return await (service.sound if aloud else service.lane_for(said)).do(work)


@routes.post("/api/interpret")
async def interpret(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    with service.sound.place():
        recording, found = await upload(request, MOST_RECORDING_BYTES)
        wanted, source = _wanted(request, found), language(found, "source")

        def work() -> web.Response:
            service.way.give()
            audio = read_audio(io.BytesIO(recording), LONGEST_RECORDING_S)
            turn = service.interpreter.interpret(audio, source, progress=lambda _: service.way.give())
            return _result(service, turn, wanted)

        return await service.sound.run(work)


@routes.post("/api/say")
async def say(request: web.Request) -> web.Response:
    service, found = request.app[SERVICE], await fields(request)
    said, spoken_in = text(found, "text", MOST_SPOKEN_CHARACTERS), language(found, "language")
    slow = switch(found, "slow")
    return await service.sound.do(lambda: _wav(service, service.interpreter.say(said, spoken_in, slow)))


def _wanted(request: web.Request, found: Fields) -> _Wanted:
    return _Wanted("audio/wav" in request.headers.get("Accept", ""), switch(found, "speech"), switch(found, "slow"))


def _result(service: Service, turn: Turn, wanted: _Wanted) -> web.Response:
    if not (wanted.wav or wanted.speech):
        return answer(turn.to_json())
    chunks = turn.speech.slower() if wanted.slow else turn.speech
    if wanted.wav:
        return _wav(service, chunks)
    return answer({**turn.to_json(), "speech": base64.b64encode(wav_bytes(service.way.between(chunks))).decode()})


def _wav(service: Service, chunks: Iterable[Audio]) -> web.Response:
    return web.Response(body=wav_bytes(service.way.between(chunks)), content_type="audio/wav")
