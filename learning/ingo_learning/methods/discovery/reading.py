"""Has the encoder read chosen uses, each masked in its passage. Several uses share a passage, which saves time."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from ingo_filter.encoder.masked import WIDTH, MaskedModel
from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Floats, Ints
from ingo_learning.corpus.tokenising import LINK, MENTION
from ingo_learning.results import Progress

# In tokens; set by hand.
_BEFORE, _AFTER = 26, 16  # a passage's reach from the use that it is chosen for
_EDGE = 5  # another use this near a cut end has too little context to share it
_TOKENS_A_MASK = 9  # the encoder was trained with about one token in seven masked
_MAX_MASKS, _MAX_CHARACTERS = 16, 24  # in a passage; in a token
_BATCH = 256  # passages

# A message's cache entry: for each use read, a checksum of the text and the use's place, and its scaled vector.
_RECORD = np.dtype([("key", "<u4"), ("scale", "<f4"), ("vector", "i1", WIDTH)])


class Reader:
    """`vectors` holds what the encoder expects in place of each use read so far.

    `cache` has the entries that earlier runs left in `updates`, by message id.
    """

    def __init__(self, corpus: Corpus, model: MaskedModel, cache: Mapping[str, bytes], progress: Progress) -> None:
        self.vectors: dict[int, Floats] = {}
        self.updates: dict[str, bytes] = {}
        self._corpus, self._model, self._cache, self._progress = corpus, model, cache, progress
        self._folded = lru_cache(maxsize=1024)(corpus.folded)

    def read(self, uses: Ints, budget: float, stage: str) -> None:
        """Read the uses, earlier ones first, until passages of `budget` tokens in all are used up.

        A cached use is charged as if it were read, so that a run on the same messages has nothing left to read.
        """
        waiting = {use: place for place, use in enumerate(uses.tolist()) if use not in self.vectors}
        passages = []
        for use in list(waiting):
            if budget > 0 and use in waiting:
                window = self._window(use)
                chosen = self._choose(use, window, waiting)
                budget -= len(window)
                for each in chosen:
                    del waiting[each]
                unread = [each for each in chosen if not self._recall(each)]
                if use in unread:
                    passages.append((window, unread))
        passages.sort(key=lambda passage: len(passage[0]))  # the encoder batches those of equal length
        for start in range(0, len(passages), _BATCH):
            self._encode(passages[start : start + _BATCH])
            self._progress(stage, min(start + _BATCH, len(passages)), len(passages))

    def _window(self, use: int) -> list[int]:
        """The uses of the passage around this one, across the messages of its channel."""
        corpus, message = self._corpus, int(self._corpus.message_of(use))
        before = list(range(max(corpus.starts[message], use - _BEFORE), use))
        after = list(range(use, min(corpus.starts[message + 1], use + _AFTER)))
        for other in self._follow(corpus.previous, message):
            if (room := _BEFORE - len(before)) < _EDGE:
                break
            before[:0] = range(corpus.starts[other], corpus.starts[other + 1])[-room:]
        for other in self._follow(corpus.following, message):
            if (room := _AFTER - len(after)) < _EDGE:
                break
            after += range(corpus.starts[other], corpus.starts[other + 1])[:room]
        return before + after

    @staticmethod
    def _follow(links: Ints, message: int) -> Iterator[int]:
        for _ in range(_BEFORE):
            if (message := int(links[message])) == MISSING:
                return
            yield message

    def _choose(self, first: int, window: list[int], waiting: Mapping[int, int]) -> list[int]:
        """The waiting uses to read in this passage: `first`, and those of the next most wanted words."""
        tokens, inner = self._corpus.tokens, [use for use in window[_EDGE:-_EDGE] if use in waiting and use != first]
        wanted = [first, *sorted(inner, key=waiting.__getitem__)]
        words = list(dict.fromkeys(tokens[wanted].tolist()))[: max(len(window) // _TOKENS_A_MASK, 1)]
        return [use for use in wanted if tokens[use] in words][:_MAX_MASKS]

    def _encode(self, passages: Sequence[tuple[list[int], list[int]]]) -> None:
        tokens, texts, masks, wanted = self._corpus.tokens, [], list[int](), set[int]()
        for window, chosen in passages:
            # Every use of a chosen word is masked, or the encoder would copy it from another.
            hidden = set(tokens[chosen].tolist())
            masked = [use for use in window if tokens[use] in hidden]
            texts.append(self._text(window, masked))
            wanted.update(len(masks) + masked.index(use) for use in chosen)
            masks += masked
        for place, vector in enumerate(self._model.predict(texts)):
            if place in wanted:
                self._remember(masks[place], vector)

    def _text(self, window: list[int], masked: list[int]) -> list[str]:
        corpus, parts, last = self._corpus, [""], (MISSING, 0)
        for use, message in zip(window, corpus.message_of(np.array(window)).tolist(), strict=True):
            start, end = corpus.spans[use].tolist()
            parts[-1] += " " * (last != (message, start))
            last = message, end
            if use in masked:
                parts.append("")
            elif corpus.words[corpus.tokens[use]] not in (LINK, MENTION):
                parts[-1] += self._folded(message).text[start:end][:_MAX_CHARACTERS]
        return parts

    def _entry(self, use: int) -> tuple[str, int, bytes]:
        """The id of the use's message, the use's key, and the message's cache entry."""
        message = self._corpus.message_of(use)
        id, text = self._corpus.ids[message], f"{self._corpus.spans[use]}{self._corpus.texts[message]}"
        entry = self.updates.get(id) or self._cache.get(id, b"")
        return id, zlib.crc32(text.encode(errors="replace")), b"" if len(entry) % _RECORD.itemsize else entry

    def _recall(self, use: int) -> bool:
        _, key, entry = self._entry(use)
        for record in np.frombuffer(entry, _RECORD):
            if record["key"] == key:
                self.vectors[use] = record["scale"] * record["vector"]
        return use in self.vectors

    def _remember(self, use: int, vector: Floats) -> None:
        """Keep the vector as the cache rounds it, so that a later run ranks as this one does."""
        (id, key, entry), scale = self._entry(use), np.abs(vector).max() / 127
        record = np.array((key, scale, np.round(vector / scale)), _RECORD)
        self.vectors[use] = record["scale"] * record["vector"]
        if id:
            self.updates[id] = entry + record.tobytes()
