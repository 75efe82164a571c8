"""The HTTP API, through a real socket."""

import base64
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from libretranslatepy import LibreTranslateAPI

from kouyi.audio.files import read_audio, wav_bytes
from kouyi.screen import api, service
from kouyi.screen.lanes import RightOfWay
from tests.screen.served import Served, until
from tests.sounds import letters, silence, spoken

ASKED = "Where is the train station?"


def form(*parts):
    heads = (b"--cut\r\nContent-Disposition: form-data; " + head.encode() + b"\r\n\r\n" + data for head, data in parts)
    return b"\r\n".join([*heads, b"--cut--"]), {"Content-Type": "multipart/form-data; boundary=cut"}


def test_health(server):
    assert server.ask("/health").json | {"board": ""} == {
        "status": "ok",
        "recognizer": "whisper-base",
        "board": "",
        "sound": "browser",
    }


def test_text_gives_what_the_library_gives(server, interpreter):
    text = "我想买三张去上海的票。"
    wanted = interpreter.translate(text).to_json() | {"timings_ms": None}
    assert server.ask("/api/translate", {"text": text}).json | {"timings_ms": None} == wanted
    assert "Shanghai" in wanted["translation"]


@pytest.mark.parametrize(
    ("body", "headers"),
    [(b"text=Thank+you.", {}), (b'{"text": "Thank you.", "source": "EN"}', {}), form(('name="text"', b"Thank you."))],
)
def test_fields_may_come_as_curl_sends_them(server, body, headers):
    assert "谢谢" in server.ask("/api/translate", body, headers).json["translation"]


def test_a_recording_gives_json_and_speech(server, interpreter):
    turn = server.ask("/api/interpret?speech=true", wav_bytes([spoken(ASKED)])).json
    assert (turn["source"], letters(turn["heard"])) == ("en", letters(ASKED))
    assert "火车站" in interpreter.listen(io.BytesIO(base64.b64decode(turn["speech"])), "zh").text


def test_a_recording_may_come_in_a_form_and_be_answered_in_sound_alone(server):
    body, headers = form(('name="source"', b"en"), ('name="audio"; filename="a.wav"', wav_bytes([spoken(ASKED)])))
    reply = server.ask("/api/interpret", body, headers | {"Accept": "audio/wav"})
    assert reply.headers["Content-Type"] == "audio/wav"
    assert 0.7 < read_audio(io.BytesIO(reply.body)).seconds < 5


def test_speech_can_be_slower(server):
    usual, slow = (server.ask("/api/say", {"text": "火车站在哪里？", "slow": slow}).body for slow in (False, True))
    assert len(slow) > 1.1 * len(usual) > 30_000


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/translate", {}, 400, "text is missing"),
        ("/api/translate", {"text": 3}, 400, "must be text"),
        ("/api/translate", ["hello"], 400, "JSON object"),
        ("/api/translate", b'{"text": ', 400, "neither JSON nor a form"),
        ("/api/translate", "text=你好".encode("gbk"), 400, "not UTF-8"),
        ("/api/translate", {"text": "hi", "source": "fr"}, 400, "zh, en or auto"),
        ("/api/translate", {"text": "a" * 20_001}, 413, "20,000 characters"),
        ("/api/translate", {"text": "a" * 300_000}, 413, "0.25 MB"),
        ("/api/translate", None, 405, "Method Not Allowed"),
        ("/api/say", {"text": "a" * 2_001}, 413, "2,000 characters"),
        ("/api/interpret", b"", 400, "empty"),
        ("/api/interpret", b"not a recording", 400, "not a recording"),
        ("/translate", {"q": "hi", "target": "fr"}, 400, "fr is not supported"),
        ("/translate", {"q": "hi", "target": "zh-Hant"}, 400, "not supported"),
        ("/translate", {"q": ["hi"] * 1001, "target": "zh"}, 413, "1,000 texts"),
        ("/translate", {"target": "zh"}, 400, "q is missing"),
        ("/nowhere", None, 404, "Not Found"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_requests_are_refused_with_their_cause(server, path, body, status, words):
    reply = server.ask(path, body)
    assert (reply.status, words in reply.json["error"]) == (status, True)


def test_a_broken_form_is_refused(server):
    body, headers = form(('name="text"', b"Hello."))
    assert server.ask("/api/translate", body[:20], headers).status == 400
    assert server.ask("/api/translate", body, {"Content-Type": "multipart/form-data"}).status == 400
    assert "one file" in server.ask("/api/interpret", body, headers).json["error"]


def test_a_large_or_long_recording_is_refused(server):
    stated = {"Content-Length": str(api.MOST_RECORDING_BYTES + 1)}
    assert server.ask("/api/interpret", b"RIFF", stated).json["code"] == "too_large"
    assert "5 minutes" in server.ask("/api/interpret", wav_bytes([silence(301)])).json["error"]


def test_a_full_queue_says_busy_at_once_and_the_rest_still_answers(interpreter, monkeypatch):
    monkeypatch.setattr(service, "SOUND_PLACES", 2)
    go = threading.Event()
    with Served(interpreter) as served, ThreadPoolExecutor(3) as clients:
        served.interpreter.say = lambda *_: go.wait(60) and [silence(0.1)]
        replies = [clients.submit(served.ask, "/api/say", {"text": "Hello."}) for _ in range(3)]
        (refused,) = until(lambda: [each.result() for each in replies if each.done()])
        assert (refused.status, refused.json["code"], refused.headers["Retry-After"]) == (503, "busy", "1")
        assert served.ask("/api/translate", {"text": "Hello."}).status == 200
        go.set()
        assert sorted(each.result().status for each in replies) == [200, 200, 503]


@pytest.mark.parametrize(("path", "field"), [("/api/translate", "text"), ("/translate", "q")])
def test_a_sentence_does_not_wait_behind_a_document(interpreter, monkeypatch, path, field):
    begun, go, translate_many = threading.Event(), threading.Event(), interpreter.translator.translate_many

    def held_if_long(requests):
        if len(requests[0][0]) > service.DOCUMENT_CHARACTERS:
            begun.set()
            go.wait(60)
        return translate_many(requests)

    monkeypatch.setattr(interpreter.translator, "translate_many", held_if_long)
    with Served(interpreter) as served, ThreadPoolExecutor(1) as client:
        document = client.submit(served.ask, path, {field: "The train is late. " * 30, "target": "zh"})
        assert begun.wait(60)
        assert served.ask(path, {field: "Hello.", "target": "zh"}).status == 200
        assert not document.done()
        go.set()
        assert document.result().status == 200


def test_the_api_waits_while_someone_is_talking(monkeypatch):
    monkeypatch.setattr("kouyi.screen.lanes.GIVE_WAY_S", 60)
    way = RightOfWay()
    way.mark("kiosk", True)
    with ThreadPoolExecutor(1) as lane:
        job = lane.submit(lambda: list(way.between([1, 2])))
        assert not threading.Event().wait(0.1) and not job.done()
        way.mark("kiosk", False)
        assert job.result() == [1, 2]


def test_an_unforeseen_fault_is_reported_without_what_was_said(interpreter):
    with Served(interpreter) as served:
        served.interpreter.translate = lambda text, _: {}[text]
        reply = served.ask("/api/translate", {"text": "my secret"})
    assert (reply.status, len(served.reports)) == (500, 1)
    assert "KeyError" in served.reports[0]
    assert "secret" not in served.reports[0] + reply.json["error"]


def test_libretranslates_own_client(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = LibreTranslateAPI(server.url)
    assert "火车站" in client.translate(ASKED, "en", "zh")
    assert "station" in client.translate("火车站在哪里？", "auto", "en")
    assert client.detect("火车站在哪里？") == [{"confidence": 100.0, "language": "zh"}]
    assert [(each["code"], each["targets"]) for each in client.languages()] == [
        ("en", ["en", "zh"]),
        ("zh", ["en", "zh"]),
    ]


def test_libretranslate_batches_keep_their_order_and_their_lines(server):
    reply = server.ask("/translate", {"q": ["Thank you.\n\n  Goodbye.", "你好", ""], "target": "zh-Hans"}).json
    first, *rest = reply["translatedText"]
    assert (first.replace("！", "。"), rest) == ("谢谢。\n\n  再见。", ["你好", ""])
    assert [each["language"] for each in reply["detectedLanguage"]] == ["en", "zh", "en"]


def test_libretranslate_html_keeps_its_markup_and_its_text_stays_text(server):
    page = '<p title="a > b">谢谢。</p><script>let 你好</script><i>我要 &lt;b&gt; 这个。</i>'
    asked = {"q": page, "source": "zh", "target": "en", "format": "html"}
    translated = server.ask("/translate", asked).json["translatedText"]
    assert translated.startswith('<p title="a > b">Thank')
    assert "</p><script>let 你好</script><i>" in translated
    assert "<b>" not in translated
