"""An invented community's record, for the report's tests and the manual's pictures."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from ingo_bot.domain.case import Case, Content
from ingo_bot.domain.proposal import Proposal
from ingo_bot.store.runs import Run
from ingo_bot.summary import Summary
from ingo_filter import Evidence, Message
from ingo_learning.results import Example, Suggestion
from ingo_lexicon.terms import Mode, Severity

NOW = datetime(2026, 6, 14, 12, tzinfo=UTC)
# Category, severity, cases a day and share of false alarms; then the term and text in each language.
KINDS = (
    ("insult", "low", 1.2, 0.7, ("clown", "what a clown move that was"), ("ゴミ", "その編成はさすがにゴミ")),
    ("insult", "low", 2.5, 0.15, ("idiot", "nobody asked you, idiot"), ("バカ", "バカは黙ってろよ")),
    (
        "insult",
        "low",
        0.8,
        0.2,
        (None, "everyone here wishes you had never joined"),
        (None, "お前がいると空気が悪くなる"),
    ),
    ("drugs", "medium", 2.5, 0.05, ("weed", "weed in stock, dm me for the menu"), ("野菜", "野菜あります 詳細はDMで")),
    (
        "scam",
        "medium",
        1.2,
        0,
        (None, "free nitro for the first 50, log in to claim"),
        (None, "先着でギフト配布中 ログインして受け取り"),
    ),
    (
        "threat",
        "high",
        0.4,
        0.1,
        ("hunt you down", "say that again and I will hunt you down"),
        ("殺すぞ", "次それ言ったら殺すぞ"),
    ),
    ("welfare", "high", 0.07, 0, (None, "I can't see a reason to keep going"), (None, "もう消えてしまいたい")),
)
CHAT = {
    "en": (
        "gg, one more round?",
        "that was my kill",
        "who took the last spot",
        "can a mod look at this",
        "let's all calm down",
    ),
    "ja": (
        "おつかれ、もう一戦やる？",
        "今のは自分が取ったはず",
        "最後の枠だれが入った？",
        "モデレーターさん見てください",
        "いったん落ち着こう",
    ),
}
CHANNELS = ("general", "lobby", "trading", "off-topic", "help")
WORDS = {
    "en": (
        ("broccoli", "weed", "fresh broccoli in stock, 3g minimum, dm me", "anyone got broccoli tonight? cash ready"),
        (
            "sprinkles",
            "molly",
            "pressed sprinkles for the weekend, can deliver",
            "two sprinkles and I was up till noon",
        ),
    ),
    "ja": (
        ("抹茶", "野菜", "抹茶 1gから 都内手押しできます", "今夜 抹茶ある人いませんか 現金で"),
        ("ラムネ", "アイス", "ラムネ入荷しました 郵送も可", "昨日のラムネ効きすぎて眠れない"),
    ),
}
TRENDS = (0, 0, 1, 0, 1, 2, 4, 3, 7, 9, 12, 15), (1, 2, 1, 3, 2, 2, 4, 3, 2, 4, 3, 5)


def cases(language, days):
    """Each case, oldest first, with the messages before and after it."""
    chance, made = random.Random(3), []
    for back in reversed(range(days)):
        for category, severity, daily, innocent, *wordings in KINDS:
            term, text = wordings[language == "ja"]
            daily *= 1 + 4 * 0.8 ** abs(back - 9) * (category == "drugs")
            start = text.index(term or text)
            signal, level = "term" if term else "encoder", Severity[severity.upper()]
            for _ in range(int(daily * chance.uniform(0.2, 1.4) + chance.random())):
                found = Evidence(signal, term, category, start, start + len(term or text), 1 if term else 0.9, level)
                member = int(chance.paretovariate(0.7)) % 40
                case = Case(
                    id=len(made) + 1,
                    kind="message",
                    channel=chance.choices(CHANNELS, (5, 4, 2 + 9 * (category == "drugs"), 2, 1))[0],
                    message=str(len(made)),
                    link=f"https://chat.example/messages/{len(made)}",
                    author=f"U{member:03}",
                    created=(NOW - timedelta(back, chance.randrange(8 * 3600))).timestamp(),
                    category=category,
                    severity=level,
                    terms=[term] if term else [],
                    status="open" if back < 2 else "dismissed" if chance.random() < innocent else "confirmed",
                    content=Content(name=f"member{member}", text=text, evidence=[found]),
                )
                chat = [Message(text, time=NOW) for text in CHAT[language]]
                made.append((case, (chance.sample(chat[:3], 2), [chance.choice(chat[3:])])))
    return made


def summary(language, days=45):
    proposals = [
        Proposal(
            suggestion=Suggestion(
                word,
                "drugs",
                Mode.CONTEXT,
                0.9,
                True,
                meaning,
                tuple(Example(None, text, text.index(word), text.index(word) + len(word)) for text in texts),
                sum(trend),
                sum(trend) // 5,
                trend,
            ),
            status=status,
        )
        for (word, meaning, *texts), trend, status in zip(WORDS[language], TRENDS, ("pending", "approved"), strict=True)
    ]
    figures = ("messages", "held_out", "old_errors", "new_errors", "old_flags", "new_flags", "suggestions")
    history = (
        ("schedule", "accepted", (48210, 60, 7, 5, 141, 158, 1)),
        ("command", "worse", (46900, 58, 7, 9, 139, 171, 0)),
        ("schedule", "accepted", (45372, 55, 11, 7, 118, 137, 1)),
        ("schedule", "too_little", ()),
    )
    runs = [
        Run(4 - back, source, (NOW - timedelta(back)).timestamp(), outcome, dict(zip(figures, values, strict=False)))
        for back, (source, outcome, values) in enumerate(history)
    ]
    name = {"en": "An invented workspace", "ja": "架空のワークスペース"}[language]
    made, zone = cases(language, days), ZoneInfo({"en": "Europe/London", "ja": "Asia/Tokyo"}[language])
    around = {case.id: neighbours for case, neighbours in made}
    return Summary(name, language, zone, [case for case, _ in made], around, proposals, runs, 4, 48210)
