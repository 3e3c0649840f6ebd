"""A community's own terms and model, laid over the packs, and the filter that results."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from ingo_bot.errors import Refusal
from ingo_bot.store.terms import Entries, key_of, keys_for
from ingo_filter import Filter, Model, Term
from ingo_lexicon.formats import MOST_PATTERNS, MOST_TERMS
from ingo_lexicon.packs import pack_terms

FilterFactory = Callable[..., Filter]  # `build_filter`, with the bot's plugins and encoder

# Both set by hand. Building a large lexicon takes seconds, so a few changes are patched onto the last full build.
LARGE_LEXICON = 1000
MOST_PATCHED = 500


@cache
def built_in() -> dict[str, Term]:
    """The packs' entries, by `key_of`."""
    return {key_of(term): term for term in pack_terms()}


@dataclass(frozen=True)
class Overlay:
    """Immutable: a change makes a new one, which may take a while, so do that in a thread."""

    build: FilterFactory
    filter: Filter
    own: dict[str, Term]  # by `key_of`
    model: Model | None = None
    base: "Overlay | None" = None  # the last full build, if this is a patch on it
    patched: frozenset[str] = frozenset()  # the keys that have changed since

    @classmethod
    def of_packs(cls, build: FilterFactory) -> "Overlay":
        built_in()
        return cls(build, _warmed_up(build()), {})

    def entry(self, text: str) -> Term | None:
        """The entry in force for a term."""
        return next((found[key] for key in keys_for(text) for found in (self.own, built_in()) if key in found), None)

    def is_own(self, text: str | None) -> bool:
        return text is not None and keys_for(text)[0] in self.own

    def rebuilt(self, own: dict[str, Term], model: Model | None) -> "Overlay":
        filter = self.build(own.values(), model=model)
        return Overlay(self.build, _warmed_up(filter) if model else filter, own, model)

    def amended(self, entries: Entries) -> "Overlay":
        """With entries added, replaced or removed. It keeps to a file's limits, so that its export can be imported."""
        own = {key: term for key, term in {**self.own, **entries}.items() if term}
        if len(own) > MOST_TERMS:
            raise Refusal("too_many_terms", most=MOST_TERMS)
        adds_pattern = any(term and term.is_regex for term in entries.values())
        if adds_pattern and sum(term.is_regex for term in own.values()) > MOST_PATTERNS:
            raise Refusal("too_many_patterns", most=MOST_PATTERNS)
        base, patched = self.base or self, self.patched.union(entries)
        restores_built_in = (key in base.own and key not in own and key in built_in() for key in patched)
        if len(own) <= LARGE_LEXICON or len(patched) > MOST_PATCHED or any(restores_built_in):
            return self.rebuilt(own, self.model)
        new, old = ([terms[key] for key in sorted(patched) if key in terms] for terms in (own, base.own))
        return replace(self, filter=base.filter.with_terms(new, without=old), own=own, base=base, patched=patched)


def _warmed_up(filter: Filter) -> Filter:
    """Have a filter load what it needs now, so that no message waits for that or is the first to find it broken."""
    filter.check_many((text, (), None) for text in ("this is grass", "これは野菜です"))
    return filter
