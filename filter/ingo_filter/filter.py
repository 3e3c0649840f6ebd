"""The filter: its pipeline of stages, and the ways to call it."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import filterfalse, islice
from pathlib import Path

from ingo_filter.models.community import Model
from ingo_filter.models.harm import compile_corrections
from ingo_filter.models.senses import SenseClassifier
from ingo_filter.reading import UNFOLDED, Detector, Reading, Stage
from ingo_filter.stages.decide import decide
from ingo_filter.stages.match import match
from ingo_filter.stages.own_senses import OwnSenses
from ingo_filter.stages.plugins import detect, guarded
from ingo_filter.stages.prefilter import prefilter
from ingo_filter.stages.rescore import Encoder, mark_doubts, rescore
from ingo_filter.stages.rules import rules
from ingo_filter.stages.score import score
from ingo_filter.stages.segment import segment
from ingo_filter.stages.sense import sense
from ingo_filter.verdict import Verdict
from ingo_lexicon.matching import Matcher, term_key
from ingo_lexicon.message import Message, with_context
from ingo_lexicon.packs import pack_matcher, pack_terms
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold

Request = tuple[str, Sequence[Message | str], str | None]  # the arguments of `Filter.check`
_SCAN_BATCH = 256  # messages that `scan` gives the encoder at a time


class Filter:
    """Judges messages. It is immutable, and safe to share between threads.

    terms: your own entries; one with the same text as a built-in entry replaces it.
    packs: whether to use the built-in terms and harm models.
    encoder: whether to use the pretrained encoder, which is fetched on first use; or the folder that holds it.
    model: what `ingo learn` learned from your messages.
    thresholds: the score at which each category flags, 0.5 unless given; `math.inf` switches one off.
    detectors: your own functions from a Reading to Evidence.
    stages: your own functions of a batch of Readings, which may replace their findings.
    """

    def __init__(
        self,
        terms: Iterable[Term] = (),
        *,
        packs: bool = True,
        encoder: bool | Path | str = False,
        model: Model | None = None,
        thresholds: Mapping[str, float] | None = None,
        detectors: Iterable[Detector] = (),
        stages: Iterable[Stage] = (),
    ) -> None:
        self._own = tuple(terms)
        self._packs = packs
        self._model = model or Model()
        self._corrections = compile_corrections(self._model.harm)
        self._encoder_choice = encoder if isinstance(encoder, bool) else Path(encoder)
        self._encoder = load_encoder(encoder) if encoder and packs else None
        self._thresholds = dict(thresholds or {})
        self._plugins = [*(partial(detect, each) for each in detectors), *(partial(guarded, each) for each in stages)]
        shared = pack_matcher() if packs else None
        self._matcher = shared if shared and not self._own else Matcher(self._own, shared)
        self._stages = self._pipeline()

    def _pipeline(self, quick: bool = False) -> list[Stage]:
        """The stages, in the order in which they run. `quick` marks the verdicts that the encoder would look at."""
        own = frozenset(term.text for term in self._own)
        stages: list[Stage] = [
            segment,
            partial(match, self._matcher),
            partial(sense, SenseClassifier(self._model.senses, self._own)),
        ]
        own_senses = OwnSenses(self._encoder_choice, self._own, self._model.senses)
        stages += [own_senses] if self._encoder_choice and not quick else []
        if self._packs:
            stages += (
                partial(prefilter, self._corrections, quick or bool(self._encoder)),
                partial(score, self._corrections, self._model.polarity, own),
            )
            stages += [partial(rescore, self._encoder, own)] if self._encoder and not quick else []
            stages += [rules]
        return [*stages, *self._plugins, partial(decide, self._thresholds), *[mark_doubts, own_senses.mark] * quick]

    @cached_property
    def quick(self) -> "Filter":
        """This filter without its encoder. A verdict's `needs_encoder` says whether the encoder would have a say."""
        return self.marking_doubts() if self._encoder_choice else self

    def marking_doubts(self) -> "Filter":
        """What `quick` would be if this filter had an encoder: for a worker whose parent process holds that."""
        quick = copy.copy(self)
        quick._stages, quick._encoder, quick._encoder_choice = self._pipeline(quick=True), None, False
        return quick

    @classmethod
    def load(
        cls,
        lexicon: Path | str | None = None,
        model: Path | str | None = None,
        *,
        packs: bool = True,
        encoder: bool | Path | str = False,
    ) -> "Filter":
        """A filter with the terms of a lexicon file and the model in a folder."""
        from ingo_lexicon.formats import read_lexicon

        terms = read_lexicon(Path(lexicon)) if lexicon else ()
        return cls(terms, packs=packs, encoder=encoder, model=Model.load(model) if model else None)

    def with_terms(self, terms: Iterable[Term], without: Iterable[Term] = ()) -> "Filter":
        """A filter with more entries, or fewer. It shares this one's automata, so it is quick to make."""
        added, gone, wider = tuple(terms), set(without), copy.copy(self)
        wider._own = (*filterfalse(gone.__contains__, self._own), *added)
        wider._matcher = Matcher(added, self._matcher, gone)
        wider._stages = wider._pipeline()
        vars(wider).pop("quick", None)
        return wider

    @property
    def terms(self) -> list[Term]:
        """Every entry in force."""
        own = {term_key(term.text) for term in self._own if term.mode in (Mode.SEED, Mode.ALLOW)}
        seeds = [t for t in pack_terms() if t.mode is Mode.SEED and term_key(t.text) not in own] if self._packs else []
        return self._matcher.terms + seeds + [term for term in self._own if term.mode is Mode.SEED]

    def check(self, text: str, earlier: Sequence[Message | str] = (), user: str | None = None) -> Verdict:
        """Judge a message by `user`, given the channel's messages before it, oldest first."""
        reading = Reading(text, UNFOLDED, (), (), earlier, user)
        batch = (reading,)
        for stage in self._stages:
            stage(batch)
        return reading.verdict

    def check_many(self, requests: Iterable[Request]) -> list[Verdict]:
        """Judge a batch of (text, earlier, user), each as `check` would."""
        batch = [Reading(text, UNFOLDED, (), (), earlier, user) for text, earlier, user in requests]
        for stage in self._stages:
            stage(batch)
        return [reading.verdict for reading in batch]

    def scan(self, messages: Iterable[Message]) -> Iterator[tuple[Message, Verdict]]:
        """Judge each message in the context of its channel."""
        pairs = with_context(messages)
        while batch := list(islice(pairs, _SCAN_BATCH if self._encoder_choice else 1)):
            verdicts = self.check_many((message.text, earlier, message.user) for message, earlier in batch)
            yield from zip((message for message, _ in batch), verdicts, strict=True)

    def find(self, text: str) -> list[tuple[int, int]]:
        """The spans at which listed terms stand, whatever their sense. It judges nothing."""
        folded = fold(text)
        return [folded.span(hit.start, hit.end) for hit in self._matcher.find(folded)]

    def mask(self, text: str, character: str = "*") -> str:
        """The text with its flagged terms covered or, if it has none, the passage that a learned score flagged."""
        characters, found = list(text), self.check(text).evidence
        for evidence in [e for e in found if e.term] or found:
            characters[evidence.start : evidence.end] = [character] * (evidence.end - evidence.start)
        return "".join(characters)


def load_encoder(choice: bool | Path | str) -> Encoder:
    """The process's one classifier, from the folder if `choice` is one. Raises IngoError if it cannot be had."""
    from ingo_filter.encoder import load_classifier  # loads ONNX Runtime

    return load_classifier(None if isinstance(choice, bool) else Path(choice))
