"""Which strings are English words, by counts that `ingo build-packs` takes from public text."""

from functools import cache
from pathlib import Path

FILE = Path(__file__).parents[1] / "packs" / "en" / "vocabulary.txt"  # one word a line, commonest first


def is_word(word: str, among: int = 1_000_000) -> bool:
    """Whether a lower-case string is one of the commonest `among` English words."""
    return _ranks().get(word, among) < among


@cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(FILE.read_text(encoding="utf-8").split())}
