"""The pretrained encoder as it comes, with nothing of ours trained into it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ingo_filter.encoder.embeddings import Embeddings, Ids
from ingo_filter.encoder.files import CHECKPOINT, CHECKSUMS, VOCABULARY, cached, check_folder, reading
from ingo_filter.encoder.layers import LOADING, layer_file, load_layer, run_layers
from ingo_filter.encoder.tokenizer import END, MAX_TOKENS, START, Tokenizer, Tokens
from ingo_filter.encoder.weights import LAYERS, Array


class Base:
    """XLM-R base, from its folder in the cache. Threads may share it. A layer is loaded when it is first used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with reading(folder):
            self.tokenizer = Tokenizer(folder / VOCABULARY)
            self._embeddings = Embeddings(folder)
        self.mask_id = self.tokenizer.mask_id
        self.vocabulary_size = self._embeddings.size

    def tokenize(self, text: str) -> Tokens:
        """The text's token ids and their spans, without the start and end tokens."""
        return self.tokenizer.tokenize(text)

    def piece(self, token: int) -> str:
        return self.tokenizer.piece(token)

    def embeddings(self, ids: Ids) -> Array:
        """The tokens' static vectors, [ids, width]."""
        return self._embeddings.words(ids)

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> list[Array]:
        """Each sequence's states, [ids, width], after the last layer. Ids past the 510th are left out."""
        return [states[1:-1] for states in self.run(sequences, [layer_file(self.folder, n) for n in range(LAYERS)])]

    def predictions(self, states: Array) -> Array:
        """The masked-language-model head's vectors for these states, which lie near the likely tokens' embeddings."""
        return self._embeddings.predictions(states)

    def run(self, sequences: Sequence[Sequence[int]], layers: Sequence[Path]) -> list[Array]:
        """The states after the layers in these files, with those of the start and end tokens."""
        framed = [[START, *ids[:MAX_TOKENS], END] for ids in sequences]
        return run_layers(framed, self._embeddings.inputs, [load_layer(path) for path in layers])


def load_base(folder: Path | None = None) -> Base:
    """The process's one copy of the base. On first use it is built from `folder`, or downloaded.

    Raises `IngoError` if it cannot be had.
    """

    def build(out: Path) -> None:
        from ingo_filter.encoder.conversion import build_base

        build_base(folder, out)

    check_folder(folder)
    with LOADING:
        return _shared_base(cached(f"base-{CHECKSUMS[CHECKPOINT][:12]}", build))


_shared_base = cache(Base)
