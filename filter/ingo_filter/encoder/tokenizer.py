"""XLM-R's tokenizer."""

from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

START, END, UNKNOWN = 0, 2, 3
MAX_TOKENS = 510  # between the start and end tokens


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # in characters; a word's first token includes the space before it


class Tokenizer:
    """SentencePiece, with ids shifted to make room for XLM-R's special tokens."""

    def __init__(self, model: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=model.read_bytes())
        self.mask_id: int = len(self._pieces) + 1

    def ids(self, text: str) -> list[int]:
        return _shift(self._pieces.encode(_without_surrogates(text)))

    def tokenize(self, text: str) -> Tokens:
        found = self._pieces.encode(_without_surrogates(text), return_type="offset_mapping")
        return Tokens(_shift(found["ids"]), found["offsets"])

    def piece(self, token: int) -> str:
        """A token's text, in which ▁ starts a word. Special tokens have none."""
        return str(self._pieces.id_to_piece(token - 1)) if UNKNOWN < token < self.mask_id else ""


def _shift(pieces: list[int]) -> list[int]:
    return [piece + 1 if piece else UNKNOWN for piece in pieces]


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()
