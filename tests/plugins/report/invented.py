"""An invented community's record, for the report's tests and the manual's pictures."""

import random
from datetime import UTC, datetime, timedelta

from ingo_bot.learning.proposal import Proposal
from ingo_bot.store.cases import TermRecord
from ingo_bot.store.runs import Run
from ingo_bot.summary import Summary
from ingo_learning.results import Example, Suggestion
from ingo_lexicon.terms import Mode

NOW = datetime(2026, 6, 14, 12, tzinfo=UTC)
TERMS = {"en": ("clown", "weed", "idiot", "molly", "kys"), "ja": ("草", "野菜", "死ね", "アイス", "闇バイト")}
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


def summary(language):
    chance = random.Random(3)
    flags = []
    for back in range(45):
        usual = {"insult": 4, "drugs": 2 + 9 * 0.8 ** abs(back - 9), "obscenity": 2, "recruiting": 1.2, "threat": 0.7}
        day = str(NOW.date() - timedelta(back))
        flags += [
            (day, category, n) for category, mean in usual.items() if (n := round(mean * chance.uniform(0.2, 1.4)))
        ]
    counts = (31, 9, 20), (104, 91, 6), (83, 62, 14), (37, 33, 2), (12, 12, 0)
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
    statuses = {"open": 7, "confirmed": sum(n for *_, n in flags) - 65, "dismissed": 58, "expired": 0}
    terms = [TermRecord(term, *numbers) for term, numbers in zip(TERMS[language], counts, strict=True)]
    name = {"en": "An invented workspace", "ja": "架空のワークスペース"}[language]
    return Summary(name, language, flags, statuses, terms, proposals, runs, 4, 48210)
