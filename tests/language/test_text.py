import pytest
from hypothesis import given
from hypothesis import strategies as st

from kouyi.language.negation import keeps_negation, negations
from kouyi.language.text import language_of, normalise, sentences, simplified

TEXT = st.text(st.sampled_from("你好嗎請问ab I3５.,?!:。，？ \n\t’“😀é{}\u200b") | st.characters(), max_size=30)
LANGUAGE = st.sampled_from(["zh", "en"])


@pytest.mark.parametrize(
    ("typed", "language", "normal"),
    [
        ("請問, ＡＴＭ 在哪?", "zh", "请问，ATM在哪？"),
        ("我 想 订 房", "zh", "我想订房"),
        ("一共1,200块,7:30到.", "zh", "一共1,200块，7:30到。"),
        ("网址是 https://a.cn/x?y=1, 好吗?", "zh", "网址是https://a.cn/x?y=1，好吗？"),
        ("WHERE’S THE ATM? I NEED A TAXI FOR CA981", "en", "Where's the ATM? I need a taxi for CA981"),
        ("S M I T H", "en", "S M I T H"),
        ("ｈｅｌｌｏ\u200b，world\n", "en", "hello, world"),
        ("1½ cups for 10² people", "en", "1 1/2 cups for 10² people"),
    ],
)
def test_normalise(typed, language, normal):
    assert normalise(typed, language) == normal


def test_simplified_leaves_simplified_text_alone():
    assert simplified("他看著著名的風景") == "他看着著名的风景"
    assert simplified("什么显著\x00\ud800效果") == "什么显著\x00\ud800效果"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("我想去Times Square", "zh"),
        ("Where is 北京首都国际机场?", "en"),
        ("维生素A", "zh"),
        ("ＯＫ", "en"),
        ("駅はどこですか", None),
        ("Где вокзал?", None),
        ("12:30 😀 ...", None),
        ("www.example.com", None),
    ],
)
def test_language_of(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("parts", "language"),
    [
        (["Dr. Li comes at 5 p.m. on Monday.", "Is No. 5 free?", "It's $3.50."], "en"),
        (["We land at 5 p.m.", "Can you wait?"], "en"),
        (["他说“好。”", "真的吗？！", "3.5元"], "zh"),
    ],
)
def test_sentences(parts, language):
    assert sentences((" " if language == "en" else "").join(parts), language) == parts


@given(TEXT, LANGUAGE)
def test_sentences_lose_nothing(text, language):
    normal = normalise(text, language)
    assert "\n" not in normal
    assert "".join(sentences(normal, language)).replace(" ", "") == normal.replace(" ", "")


@pytest.mark.parametrize(
    ("zh", "en", "kept"),
    [
        ("我不吃辣", "I don't eat spicy food.", True),
        ("我不吃辣", "I just eat spicy food.", False),
        ("千万别碰", "Whatever you do, don't touch it.", True),
        ("我没收到", "I got it.", False),
        ("他有呼吸", "He isn't breathing.", False),
        ("我不是不想去", "It's not that I don't want to go.", True),
        ("我不是不想去", "I do want to go.", True),
        ("别不好意思", "I'm sorry.", False),
        ("别不好意思", "Don't be shy.", True),
        ("别不理我", "Don't ignore me.", True),
        ("我不是不想去", "I don't want to go.", False),
        ("有没有房间？非常不错。", "Do you have a room? Very good.", True),
        ("我不舒服", "I feel sick.", True),
        ("没有发烧，没有咳嗽", "No fever or cough.", True),
        ("不超过五公斤", "More than five kilos.", False),
        ("不超过五公斤", "Up to five kilos.", True),
    ],
)
def test_keeps_negation(zh, en, kept):
    assert keeps_negation(zh, en, "zh") == keeps_negation(en, zh, "en") == kept


def test_negations_have_places_and_strengths():
    assert [(each.start, each.value) for each in negations("不错，可是别人不去", "zh")] == [(0, "loose"), (7, "plain")]
