"""The words that people use for a lexicon's headings, modes, severities and categories, in English and Japanese."""

import re

from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.formats.table import heading_key
from ingo_lexicon.terms import CUSTOM, HARMLESS, Mode, Severity

Settings = dict[str, str]  # a term's fields by name, as text

HEADINGS = {
    field: keys.split()
    for field, keys in {
        "term": "term terms word words keyword keywords phrase phrases 用語 単語 語句 キーワード ワード 隠語 語 言葉"
        " 表現 フレーズ codeword expression pattern trigger entry text パターン 文字列",
        "category": "category categories カテゴリ カテゴリー 分類 type kind class group tag topic label 種類 種別 区分"
        " ジャンル タイプ",
        "mode": "mode モード",
        "severity": "severity 深刻度 重大度",
        "gloss": "gloss meaning 意味 definition description note notes comment comments memo reason"
        " 説明 備考 メモ 理由",
    }.items()
}
# These may hold a mode or a severity, or something else, so their cells decide.
OTHER_HEADINGS = frozenset(
    "list listtype action rule status level priority リスト 扱い 処理 動作 対応 判定 レベル 重要度 危険度".split()  # noqa: SIM905
)
MODES = {
    word: mode
    for mode, words in {
        Mode.ALWAYS: "always block blocked blocklist blacklist blacklisted deny denied denylist ban banned flag"
        " flagged forbidden prohibited bad ng delete remove warn alert timeout mute kick watch censor"
        " 禁止 ブロック 拒否 不適切 常に 常時 削除 警告"
        " ブラックリスト 禁止リスト 拒否リスト",
        Mode.CONTEXT: "context 文脈 文脈次第",
        Mode.ALLOW: "allow allowed allowlist whitelist whitelisted permit permitted exempt except exception"
        " exceptions exclude excluded ignore ignored safe ok 許可 許容 除外 例外 ホワイトリスト 許可リスト 除外リスト",
        Mode.SEED: "seed シード",
    }.items()
    for word in words.split()
}
SEVERITIES = {
    word: severity
    for severity, words in {
        Severity.LOW: "low mild minor 低 低い 軽度",
        Severity.MEDIUM: "medium moderate 中 普通 中度",
        Severity.HIGH: "high severe critical 高 高い 重度 重大",
    }.items()
    for word in words.split()
}
BOOLEANS = dict.fromkeys(("1", "true", "yes", "y", "はい", "○", "◯", "〇", "✓"), True) | dict.fromkeys(
    ("0", "false", "no", "n", "いいえ", "×"), False
)
REGEX_WORDS = ("regex", "regexp", "正規表現")

_CATEGORY_WORDS = {
    *(CUSTOM, HARMLESS, *REGEX_WORDS),
    *(heading_key(name) for category in CATEGORIES.values() for name in (category.name, *category.labels.values())),
    *"drug spam scam fraud phishing profanity swear slur abuse harassment bullying violence sexual nsfw adult racism"  # noqa: SIM905
    " offensive toxic other スパム 詐欺 暴言 悪口 誹謗中傷 差別 性的 暴力 勧誘 荒らし その他".split(),
}
_LIST_NAME = re.compile(
    r"(?:listof)?(.*?)((?:key)?words?|terms?|phrases?|キーワード|ワード|用語|単語|語句|語)?(list|リスト|一覧)?"
)


def is_category(key: str) -> bool:
    """Whether a heading key is a usual name for a kind of harm."""
    return key in _CATEGORY_WORDS or key.removesuffix("s") in _CATEGORY_WORDS


def list_settings(name: str, *, bare: bool = True) -> Settings | None:
    """What a heading such as `Allowed words` or `NGワード` says of the terms under it, or None if it names no list.

    With `bare`, a mode or a category alone (`allow`, `drugs`) names a list too; elsewhere it may well be a term.
    """
    key = heading_key(name)
    if key in HEADINGS["term"]:
        return {}
    kind, noun, suffix = _LIST_NAME.fullmatch(key).groups()  # type: ignore[union-attr]
    if not (bare or noun or suffix):
        return None
    if mode := MODES.get(kind) or MODES.get(key):
        return {} if mode is Mode.ALWAYS else {"mode": mode.value}
    if is_category(kind):
        return {"category": kind}
    return {} if noun and not kind else None
