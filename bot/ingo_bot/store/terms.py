"""A community's own lexicon entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from ingo_bot.store.table import Table
from ingo_lexicon.matching import term_key
from ingo_lexicon.terms import Mode, Severity, Term

Entries = Mapping[str, Term | None]  # by `key_of`; None is no entry


def keys_for(text: str) -> tuple[str, str]:
    """A word may be listed twice: as a term, and as a seed."""
    key = term_key(text)
    return key, f"{key}\nseed"


def key_of(term: Term) -> str:
    return keys_for(term.text)[term.mode is Mode.SEED]


def term_from(row: Sequence[Any]) -> Term:
    text, category, mode, severity, gloss = row
    return Term(text, category, Mode(mode), Severity(severity), gloss)


class Terms(Table):
    def all(self) -> dict[str, Term]:
        sql = "select key, text, category, mode, severity, gloss from terms where community = :community order by rowid"
        return {row[0]: term_from(row[1:]) for row in self.run(sql)}

    def has(self, key: str) -> bool:
        return bool(self.value("select true from terms where community = :community and key = :key", key=key))

    def set(self, entries: Entries) -> None:
        gone = [(key,) for key, term in entries.items() if term is None]
        self.run_rows("delete from terms where (community, key) in (select * from (values {}))", gone)
        self.run_rows("replace into terms values {}", [(key, *term) for key, term in entries.items() if term])
