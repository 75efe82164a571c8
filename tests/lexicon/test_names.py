import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kouyi.turn import Term

NAMES = """
[北京=Beijing]到[上海=Shanghai]的高铁
[天安门广场=Tiananmen Square]在哪？
我在[中国=China]工作
我要去[汉堡=Hamburg]
我想去[王府景=Wangfujing]
[天安们广场=Tiananmen Square]在哪？
我想看[大三八牌房=Ruins of St. Paul's]
我想看[秦始皇兵马幼=Terracotta Warriors]
我叫[单雨桐=Shan Yutong]
我叫[高峰=Gao Feng]
我叫[约翰·史密斯=John Smith]
我叫[阿依古丽=Ayiguli]
免贵姓[曾=Zeng]
请找[欧阳=Ouyang]女士和[王=Wang]先生
[伍德=Wood]先生到了
[李明=Li Ming]和[王芳=Wang Fang]去了[西安=Xi'an]
[解=Xie]师傅在楼下
[小王=Xiao Wang]来了
[杭州市第一人民医院=Hangzhou First People's Hospital]
[深圳华强电子有限公司=Shenzhen Huaqiang Electronics Co. Ltd.]
[上海=Shanghai]酒店很贵
在[民主路=Minzhu Road]上
[东三环路=East Third Ring Road]
[上海市静安区南京西路八十八号=88 Nanjing West Road, Jing'an District, Shanghai]
[文三西路一百二十八号3号楼502室=Room 502, Building 3, 128 Wensan West Road]
Mr. [Wang=王] is at the [Forbidden City=故宫].
my name is [john maddison=约翰·马迪森] and i have a booking
This is [Liu Zhiqiang=刘志强].
Ask [Bill=比尔] about the bill.
i'm going to [turkey=土耳其] next week
It's nice in [Nice=尼斯].
I was born in [Buffalo=布法罗].
Tell us about the [US=美国].
Where Is The [Summer Palace=颐和园]
[John=约翰]'s bag is in [Xi'an=西安].
i want to go to [wang fu jing=王府井]
I need [Wuxi East Railway Station=无锡东站].
She lives in [Lyon, France=法国里昂].
How far is [Gugong=故宫]?
We climbed [Yandang Mountain=雁荡山].
[Hangzhou First People's Hospital=杭州第一人民医院] is near.
Take me to [88 Nanjing West Road, Jing'an District, Shanghai=上海静安区南京西路88号].
Take bus 5 [West Nanjing Road=南京西路]
I work for [Zentrix=Zentrix].
"""
LOOKALIKES = """
我长期住在这里
中国人喜欢法国红酒
我会说英语
我要一个汉堡
我叫车去机场
向医生说明
给我一张先生的名片
今天是周一
雨天路滑
梅尔文先生到了
先预热到两百度
早饭六点半到九点半
水牛在泥塘里打滚
她患有克罗恩病
Can I have the bill, please?
I'd like a turkey sandwich.
The smell comes from cork.
Do you have Buffalo wings?
Will you mark it?
It's A White Car With The Lights On
Someone Will Be Along Shortly
my name is spelled wrong
Can I pay in US dollars?
I'm American, and I speak Chinese.
See you on Monday in May.
"""


@pytest.mark.parametrize("wanted", NAMES.strip().splitlines())
def test_finds_names(marked, wanted):
    assert marked(re.sub(r"\[(.+?)=.+?\]", r"\1", wanted)) == wanted


@pytest.mark.parametrize("text", LOOKALIKES.strip().splitlines())
def test_leaves_lookalikes_alone(marked, text):
    assert marked(text) == text


@pytest.mark.parametrize(
    ("text", "language", "en", "origin"),
    [
        ("我对阿莫西林过敏", "zh", "amoxicillin", "dictionary"),
        ("我对阿莫西灵过敏", "zh", "amoxicillin", "sound"),
        ("左氧氟沙星片", "zh", "levofloxacin", "dictionary"),
        ("异丙肾上腺素", "zh", "Yibingshenshangxiansu", "sound"),
        ("I take ibuprophen", "en", "ibuprofen", "sound"),
    ],
)
def test_only_an_exact_medicine_is_certain(lexicon, text, language, en, origin):
    (found,) = lexicon.find_names(text, language)
    assert (found.value.en, found.value.kind, found.value.origin) == (en, "medicine", origin)


def test_an_article_stays_outside_the_name(lexicon):
    names = [span.value for span in lexicon.find_names("从外滩到王府井", "zh")]
    assert [(name.en, name.definite) for name in names] == [("Bund", True), ("Wangfujing", False)]


def test_a_settled_name_wins_over_a_guess(marked):
    known = [Term("章钰琪", "Yuki Zhang", "person")]
    assert marked("Yuki Zhang is here.", known=known) == "[Yuki Zhang=章钰琪] is here."
    assert marked("我叫张玉奇", known=known) == "我叫[张玉奇=Yuki Zhang]"


@pytest.mark.parametrize(
    ("name", "language", "zh", "en"),
    [
        ("Smith", "en", "史密斯", "Smith"),
        ("liu wei", "en", "刘伟", "Liu Wei"),
        ("章钰琪", "zh", "章钰琪", "Zhang Yuqi"),
    ],
)
def test_person(lexicon, name, language, zh, en):
    person = lexicon.person(name, language)
    assert (person.zh, person.en, person.kind) == (zh, en, "person")


def test_a_foreign_name_is_transliterated(lexicon):
    names = [lexicon.person(name, "en").zh for name in ("Kowalski", "Mary Lindqvist", "J. Brandt")]
    assert names == ["科瓦尔斯基", "玛丽·林德克维斯特", "J·布兰特"]


PIECES = "我叫 姓 王 单 先生 路 街 号 88 一百 北京 市 医院 第一 站 东 · 约翰 头孢 唑 ， 😀 İ ß ǆ ' 's - . , {PER} \0"
PIECES += " Mr. John wang Road West Hotel in the Room 5 Xi'an my_name_is_ _ _ _"


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=2)), st.sampled_from(["", " "]))
def test_spans_are_in_order_and_never_overlap(lexicon, pieces, gap):
    text = gap.join(pieces).replace("_", " ")
    assert "".join(lexicon.segment(text)) == text
    for language in ("zh", "en"):
        spans = lexicon.find_names(text, language)
        assert all(0 <= span.start < span.end <= len(text) and span.value.zh and span.value.en for span in spans)
        assert all(one.end <= two.start for one, two in pairwise(spans))
        assert lexicon.person(text, language).kind == "person"
