"""Japanese."""

import re

from ingo_lexicon.languages.language import TERM, Language, StancePatterns

# A lone kana among English words is decoration.
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿]{2}|^(?!(?s:.*)[a-z]{3})(?s:.*)[ぁ-ヿ㐀-鿿]")

# Polite Japanese fills friendly chats, where abuse is rare. The training rows cannot show that: few of them are polite.
_POLITE = re.compile("[でま](?:す|した|しょう)|ません|ください")
_POLITE_PRIOR, _PLAIN_PRIOR = -0.6, 1.0  # log-odds; set by hand, from the rate of flags in polite and plain chat

_REPORTED = """(?:と|って|とか|なんて|など).{0,8}
    (?:[言い][わっういえ]|書[かいく]|送[らっり]|呼[ばんぶび]|叫|罵|連呼|発言|投稿)
    | 言われ | 書かれ | 呼ばわり | 扱い(?:され|する) | 脅され | 勧められ | 誘われ
    | 通報 | 相談 | 報告 | 暴言 | 差別用?語 | 管理人 | 運営 | モデレーター | 逮捕 | ニュース"""
_NEGATED = rf"""{TERM}(?:なんか|など|なんて)?(?:じゃ|では|でも|く)
    (?:ない|なかった|なく|ねえ|ありません)(?![のかん?]|です[かの])
    | {TERM}.{{0,8}}(?:思わな|思ってな|思いません|いけない|いけません|だめ|ダメ|やめ)
    | {TERM}(?:ない|ません)(?![とかの])"""
_SELF = rf"""^(?!.*(?:お前|おまえ|てめ|あんた|あなた|貴様|[あこそ]いつ|君))
    .*(?:(?:自分|私|わたし|あたし|俺|おれ|僕|ぼく|ワイ|わい)(?![のにをがと]).{{0,12}}{TERM}
    | {TERM}.{{0,4}}(?:自分|私|わたし|俺|僕))"""


def _detect(text: str) -> object:
    return not text.isascii() and _JAPANESE.search(text)


def _register_prior(passage: str) -> float:
    return _POLITE_PRIOR if _POLITE.search(passage) else _PLAIN_PRIOR


LANGUAGE = Language(
    "ja",
    detect=_detect,
    typical_length=25,
    prior=_register_prior,
    stance=StancePatterns(*(re.compile(pattern, re.VERBOSE) for pattern in (_REPORTED, _NEGATED, _SELF))),
)
