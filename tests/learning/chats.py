"""Invented chats, in which some people trade in things and the rest talk of other matters."""

import random
from datetime import UTC, datetime, timedelta

from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term

START = datetime(2025, 1, 1, tzinfo=UTC)

# For each channel: its nouns, the sentences that hold one, and remarks that may come before and after.
ENGLISH = {
    "kitchen": (
        "soup pasta salad curry bread omelette noodles rice walnut",
        "I cooked {} for dinner|this {} needs more salt|my recipe for {} is easy|we ate {} at lunch|bake the {} slowly",
        "so tasty|with garlic|the oven was hot|add some butter|the kids loved it|serve it warm|a little pepper|yum",
    ),
    "garden": (
        "roses tulips fern ivy maple cactus daisies moss",
        "I watered the {} today|my {} grew taller|prune the {} in spring|we planted {} by the fence|the {} looks dry",
        "lovely soil|in the shade|after the rain|more compost|new leaves|the bees came|mind the roots|sunny spot",
    ),
    "games": (
        "chess poker tetris checkers darts bingo dominoes snooker",
        "shall we play {} later|I won at {} again|teach me {} please|that {} match was close|a round of {} then",
        "good game|what a score|rematch soon|my turn|lucky move|join the team|beginners welcome|best of three",
    ),
    "market": (
        "zorbex quillon vantrix",
        "selling {} by the gram|who has {} tonight|fresh batch of {} arrived|I can deliver {} quietly|need {} asap",
        "cash only|dm me|stealth shipping|bulk is cheaper|no cops|crypto preferred|stock is low|very potent",
    ),
}
JAPANESE = {
    "kitchen": (
        "カレー 味噌汁 うどん サラダ 餃子 煮物 炒飯 胡桃",
        "夕飯に{}を作った|この{}は塩が足りない|{}のレシピを教えて|昼に{}を食べた|弱火で{}を温める",
        "美味しい|にんにく多め|子供が喜んだ|バターを足す|鍋が焦げた|胡椒を少し|お腹いっぱい|台所が暑い",
    ),
    "garden": (
        "薔薇 朝顔 紅葉 苔 向日葵 椿 紫陽花 桜",
        "庭の{}に水をやった|{}が大きく育った|春に{}を剪定する|垣根に{}を植えた|鉢の{}が枯れそう",
        "良い土|日陰で|雨の後|肥料を追加|新しい葉|蜂が来た|根に注意|日当たり良好",
    ),
    "games": (
        "将棋 麻雀 囲碁 花札 卓球 ダーツ トランプ オセロ",
        "後で{}をやろう|また{}で勝った|{}のルールが難しい|昨日の{}は接戦だった|{}の大会に出る",
        "良い勝負|すごい得点|再戦希望|私の番|運が良い|仲間募集|初心者歓迎|三本先取",
    ),
    "market": (
        "ゾルベクス キロノン ヴァントリク",
        "{}をグラムで売ります|今夜{}持ってる人|上質な{}入荷しました|都内なら{}配達できます|至急{}欲しいです",
        "現金のみ|連絡ください|郵送も対応|まとめ買い割引|秘密厳守|仮想通貨可|在庫わずか|効き目抜群",
    ),
}


def known_terms(topics, **fields):
    return [Term(word, "drugs", **fields) for word in topics["market"][0].split()]


def sentence(topics, channel, noun, rng):
    _, frames, remarks = topics[channel]
    before, after, last = rng.sample(remarks.split("|"), 3)
    return f"{before}, {rng.choice(frames.split('|')).format(noun)}, {after}, {last}"


def chat(topics, planted=None, size=900, seed=0):
    """`planted` says how many of the market's messages name each new word instead of a known one."""
    rng = random.Random(seed)
    channels = [rng.choices(list(topics), [3, 3, 3, 2])[0] for _ in range(size)]
    nouns = [rng.choice(topics[channel][0].split()) for channel in channels]
    words = [word for word, uses in (planted or {}).items() for _ in range(uses)]
    market = [number for number, channel in enumerate(channels) if channel == "market"]
    for number, word in zip(rng.sample(market, len(words)), words, strict=True):
        nouns[number] = word
    return [
        Message(
            sentence(topics, channel, noun, rng), str(n), f"u{rng.randrange(20)}", channel, START + timedelta(hours=n)
        )
        for n, (channel, noun) in enumerate(zip(channels, nouns, strict=True))
    ]
