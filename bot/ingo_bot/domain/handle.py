"""How a button names a stored record."""

import secrets
from typing import NamedTuple


class Handle(NamedTuple):
    """A record's id and its random stamp. Ids are given out again after a restore, and stamps are not."""

    id: int
    stamp: str = ""  # empty for a record that was stored before there were stamps

    def __str__(self) -> str:
        return f"{self.id}.{self.stamp}" if self.stamp else str(self.id)

    @classmethod
    def parse(cls, text: str) -> "Handle":
        """The reverse of `str`. Raises ValueError."""
        id, _, stamp = text.partition(".")
        if not 0 < int(id) < 2**63:
            raise ValueError("not an id")
        return cls(int(id), stamp)


def new_stamp() -> str:
    return secrets.token_hex(4)
