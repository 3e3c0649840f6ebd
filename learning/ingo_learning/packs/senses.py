"""Build the packs' peripheral-word dictionary."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import orjson

from ingo_learning.methods.senses.tables import Sample, Spread, fit_tables
from ingo_learning.packs.sense_classes import CHOSEN, pack_classes
from ingo_learning.packs.sense_rows import FORUMS, INVENTED, TWEETS, Row, read_rows
from ingo_lexicon.categories import ABUSE_CATEGORIES, CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.senses import features as roles
from ingo_lexicon.senses.dictionary import FILE_NAME, OFFER, SenseDictionary, is_class, pack_scopes
from ingo_lexicon.senses.features import read_occurrence
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import NOUN, WORD, is_japanese

# All set by hand.
_INVENTED_WEIGHT = 6.0  # of a written example; a real row's is 1
_WEAK_LABELS = {FORUMS: 0.35, TWEETS: 0.3, "ja-board": 0.7}  # the weight of a coded use from each
_FALSE_ALARM_COST, _FALSE_ABUSE_COST = 2.0, 1.4  # the weight of a literal use of a trade term, and of an abusive one
_FORUM_ODDS = 2.0  # an everyday word is likelier to be coded in these forums than in chat, in log-odds
_CODED_ANYWHERE = 0.99  # but not one with this share of coded uses
_MOST_USES = 1200  # of one term in one sense, from one source
_UNSEEN_SHARE = 0.3  # of the uses, those that also stand for a term with no weights of its own
_ORDINARY_USES = 6000  # random nouns taken as literal uses, for each language
_BARE_SHARE = 0.05  # of those, the ones given with no context
_MENTIONS_FROM_FORUMS = 0.2  # the share of forum rows that teach a mention against an offer

# The standard deviations of the weights' priors, which set the regularisation. Chosen by cross-validation.
_ROLE_SPREADS = {
    roles.NEARBY: 1.1,
    roles.CODEWORD: 1.5,
    roles.ENDING: 0.8,
    roles.BEFORE: 0.6,
    roles.AFTER: 0.6,
    roles.SECOND_BEFORE: 0.35,
    roles.SECOND_AFTER: 0.35,
}
_PAIR_SPREAD, _OWN_SPREAD, _PRIOR_SPREAD = 0.7, 0.8, 3.0
_WORD_SPREAD, _CHOSEN_CLASS_SPREAD, _FOUND_CLASS_SPREAD = 0.85, 0.7, 0.25


def build_senses(data_folder: Path, training_folder: Path, out_folder: Path) -> None:
    """Fit the dictionary to the examples and public rows, and write it as senses.json."""
    rows = read_rows(data_folder, training_folder)
    senses = train_senses(rows, pack_classes(rows, training_folder), feature_spread)
    senses = replace(senses, spellings=_spellings(rows))
    (out_folder / FILE_NAME).write_bytes(orjson.dumps(senses.stored()))


def train_senses(rows: Sequence[Row], classes: dict[str, str], spread: Spread) -> SenseDictionary:
    tables = fit_tables([*_sense_samples(rows), *_ordinary_samples(rows)], classes, spread)
    return SenseDictionary(tables | fit_tables(list(_offer_samples(rows)), classes, spread), classes)


def feature_spread(scope: str, role: str, key: str) -> float:
    """The standard deviation of one feature's prior; 0 leaves the feature out."""
    if role == roles.PRIOR or (role, key) == (roles.TERM, roles.UNSEEN):
        return _PRIOR_SPREAD
    if is_class(key):
        chosen = key[1] == CHOSEN
        return _ROLE_SPREADS.get(role, 0.6) * (_CHOSEN_CLASS_SPREAD if chosen else _FOUND_CLASS_SPREAD)
    if role in (roles.TERM, roles.FORM) or " " in role:
        return _OWN_SPREAD if scope in CATEGORIES else 0.0
    return _ROLE_SPREADS.get(role, _PAIR_SPREAD) * _WORD_SPREAD


def _sense_samples(rows: Sequence[Row]) -> Iterator[Sample]:
    """Yield a sample for each labelled use, and some again as if the dictionary had not met the term."""
    chance, shares = random.Random(0), _coded_shares(rows)
    for row, hit, weight in _labelled_uses(rows, shares):
        use, scopes = read_occurrence(fold(row.text), hit, row.hits), pack_scopes(hit.term.category)[0]
        coded = hit.term.category in row.coded
        everyday = hit.term.category == "drugs" and shares.get(hit.term, 0) < _CODED_ANYWHERE
        offset = _FORUM_ODDS * (row.source == FORUMS and everyday)
        if hit.term.mode is Mode.CONTEXT:
            yield Sample(use.features(), scopes, coded, weight, offset)
        if row.source == INVENTED:
            for known in (scopes, scopes[:1]):
                yield Sample(use.features(seen=False), known, coded, weight * _UNSEEN_SHARE / 2)
        # A real use is often coded only because its term nearly always is, which an unseen term cannot count on.
        elif chance.random() < _UNSEEN_SHARE ** (1 + coded):
            yield Sample(use.features(seen=False), chance.choice((scopes, scopes[:1])), coded, weight, offset)


def _ordinary_samples(rows: Sequence[Row]) -> Iterator[Sample]:
    """Yield random nouns of innocent messages as literal uses, since a moderator may add any word as a term."""
    chance = random.Random(0)
    innocent = [row for row in rows if not (row.coded or row.unsure or row.source == FORUMS)]
    for japanese in (False, True):
        texts = [row.text for row in innocent if is_japanese(row.text) == japanese]
        for text in chance.sample(texts, min(len(texts), _ORDINARY_USES)):
            folded = fold(text)
            if nouns := [token for token in folded.tokens if token.pos in (NOUN, WORD)]:
                noun = max(chance.choices(nouns, k=2), key=lambda token: len(token.surface))
                hit = Hit(Term(noun.surface), noun.start, noun.end)
                if chance.random() < _BARE_SHARE:
                    folded, hit = fold(noun.surface), Hit(hit.term, 0, len(noun.surface))
                scopes = pack_scopes(chance.choice(TRADE_CATEGORIES + ABUSE_CATEGORIES))[0][: chance.choice((1, 2))]
                yield Sample(read_occurrence(folded, hit, ()).features(seen=False), scopes, False)


def _labelled_uses(rows: Sequence[Row], shares: dict[Term, float]) -> Iterator[tuple[Row, Hit, float]]:
    uses = defaultdict[tuple[str, Term, bool], list[tuple[Row, Hit, float]]](list)
    for row in rows:
        for term, hit in {hit.term: hit for hit in row.hits}.items():
            if term.category not in row.unsure and (weight := _weight(row, term, shares)):
                uses[row.source, term, term.category in row.coded].append((row, hit, weight))
    for found in uses.values():
        yield from random.Random(0).sample(found, min(len(found), _MOST_USES))


def _weight(row: Row, term: Term, shares: dict[Term, float]) -> float:
    """How much a row's label says about this term of it."""
    coded, in_context = term.category in row.coded, term.mode is Mode.CONTEXT
    if not coded:
        cost = _FALSE_ABUSE_COST if term.category in ABUSE_CATEGORIES else _FALSE_ALARM_COST
        return in_context * cost * (_INVENTED_WEIGHT if row.source == INVENTED else 1)
    if row.source == INVENTED:
        # The bare mention of an `always` drug name teaches nothing about its neighbours.
        return _INVENTED_WEIGHT * (in_context or row.offer or term.category in ABUSE_CATEGORIES)
    weight = in_context * _WEAK_LABELS.get(row.source, 1.0)
    if row.source == FORUMS:
        return weight * shares[term] if shares[term] >= 0.5 else 0.0
    suspects = {hit.term for hit in row.hits if hit.term.category in ABUSE_CATEGORIES}
    return weight / len(suspects) if all(suspect.mode is Mode.CONTEXT for suspect in suspects) else 0.0


def _coded_shares(rows: Sequence[Row]) -> dict[Term, float]:
    """How much of each term's use in drug forums is beyond its use in other forums."""
    forums = [row for row in rows if row.source == FORUMS]
    sizes = Counter(bool(row.coded) for row in forums)
    counts = Counter((term, bool(row.coded)) for row in forums for term in {hit.term for hit in row.hits})
    return {
        term: 1 - (counts[term, False] + 0.5) / max(sizes[False], 1) / (count / sizes[True])
        for (term, coded), count in counts.items()
        if coded
    }


def _offer_samples(rows: Sequence[Row]) -> Iterator[Sample]:
    """Yield samples of offers and mentions, whatever the term. Nearly all of a drug forum's talk is mention."""
    chance = random.Random(0)
    for row in rows:
        hits = [hit for hit in row.hits if hit.term.category in TRADE_CATEGORIES and hit.term.category in row.coded]
        if row.source == INVENTED:
            weight = _INVENTED_WEIGHT * (1 if row.offer else _FALSE_ALARM_COST)
        else:
            weight = _WEAK_LABELS[FORUMS] * (chance.random() < _MENTIONS_FROM_FORUMS)
        for hit in hits if weight else ():
            use = read_occurrence(fold(row.text), hit, row.hits)
            yield Sample(use.features(seen=False), (OFFER,), row.offer, weight / len(hits))


def _spellings(rows: Sequence[Row]) -> dict[str, str]:
    """The commonest spelling of each lemma, where that is not the lemma itself."""
    tokens = (token for row in rows if is_japanese(row.text) for token in fold(row.text).tokens)
    counts = Counter((token.lemma, token.base or token.surface) for token in tokens)
    commonest = {lemma: spelling for (lemma, spelling), count in reversed(counts.most_common()) if count > 2}
    return {
        lemma: spelling for lemma, spelling in sorted(commonest.items()) if spelling != lemma and is_japanese(lemma)
    }
