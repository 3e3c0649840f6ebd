"""The false alarms that moderators have dismissed, which are not raised again. Nothing here is trained."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher

from ingo_bot.domain.case import Version
from ingo_bot.domain.punishment import is_direct
from ingo_filter.verdict import Evidence
from ingo_lexicon.text.folding import fold

# All set by hand, so that a changed name, number or ending is a near-copy, and an added offer or insult is not.
LEAST_SIMILARITY = 0.8  # the share of letters in common
MOST_ADDED_LETTERS = 8
SCORE_MARGIN = 0.1  # by which a near-copy may score higher
LONGEST_COMPARED = 300  # letters; comparing takes quadratic time
MOST_COMPARED = 30  # dismissed messages for each term


class Excuses:
    def __init__(self, fingerprints: Iterable[str] = (), dismissed: Iterable[Version] = ()) -> None:
        """`fingerprints` are of every dismissed text. `dismissed` are those that are still stored, newest first."""
        self.fingerprints = frozenset(fingerprints)
        self._dismissed: dict[tuple[str | None, str], list[tuple[str, Evidence]]] = defaultdict(list)
        for version in dismissed:
            if len(letters := _letters(version.text)) <= LONGEST_COMPARED:
                for finding in version.evidence:
                    self._dismissed[finding.term, finding.category].append((letters, finding))

    def has_near_copy(self, text: str, finding: Evidence) -> bool:
        """Whether the same finding was dismissed in nearly the same text, and reads no worse in this one."""
        alike = self._dismissed.get((finding.term, finding.category), [])[:MOST_COMPARED]
        letters = _letters(text) if alike else ""
        return any(_is_no_worse(finding, old) and _is_near(letters, known) for known, old in alike)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text).text))


def _is_no_worse(new: Evidence, old: Evidence) -> bool:
    return new.score <= old.score + SCORE_MARGIN and new.offer <= old.offer and is_direct(new) <= is_direct(old)


def _is_near(new: str, known: str) -> bool:
    matcher = SequenceMatcher(None, new, known, autojunk=False)
    if len(new) > len(known) + MOST_ADDED_LETTERS or matcher.quick_ratio() < LEAST_SIMILARITY:
        return False
    shared = sum(block.size for block in matcher.get_matching_blocks())
    return matcher.ratio() >= LEAST_SIMILARITY and len(new) - shared <= MOST_ADDED_LETTERS
