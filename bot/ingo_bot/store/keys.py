"""The encryption key, which stays outside the database."""

import base64
import hashlib
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:  # a worker needs the cipher, and not pydantic
    from ingo_bot.settings import Settings

KEY_BYTES = 32
NONCE_BYTES = 12
FORMAT = b"\x01"


class Damaged(IngoError):
    pass


@dataclass(frozen=True, slots=True)
class Key:
    secret: bytes = field(repr=False)

    def derive(self, purpose: str) -> "Key":
        # Not HMAC, which gives up the interpreter's lock at every call, and then queues for it behind the event loop.
        return Key(hashlib.blake2b(purpose.encode(), key=self.secret, digest_size=KEY_BYTES).digest())

    def fingerprint(self, *parts: str) -> str:
        """Equal for equal parts, and meaningless without the key."""
        return self.derive("\0".join(("fingerprint", *parts))).secret[:10].hex()


class Cipher:
    """AES-256-GCM."""

    def __init__(self, key: Key) -> None:
        self._aes = AESGCM(key.derive("cipher").secret)

    def seal(self, plain: bytes) -> bytes:
        return self.seal_all([plain])[0]

    def seal_all(self, plains: Sequence[bytes]) -> list[bytes]:
        noise = secrets.token_bytes(NONCE_BYTES * len(plains))  # one system call, and so one wait for the lock
        nonces = (noise[at : at + NONCE_BYTES] for at in range(0, len(noise), NONCE_BYTES))
        return [FORMAT + n + self._aes.encrypt(n, plain, FORMAT) for n, plain in zip(nonces, plains, strict=True)]

    def open(self, sealed: bytes) -> bytes:
        try:
            return self._aes.decrypt(sealed[1 : 1 + NONCE_BYTES], sealed[1 + NONCE_BYTES :], sealed[:1])
        except (InvalidTag, ValueError):
            raise Damaged("Encrypted data in the database is damaged") from None


def key_path(settings: "Settings") -> Path:
    return settings.key_file or settings.data_dir / "ingo.key"


def load_key(settings: "Settings", *, create: bool = False) -> Key:
    if settings.key:
        return _decode(settings.key.get_secret_value().encode(), "INGO_KEY")
    path = key_path(settings)
    try:
        if create and not path.exists():
            _create(path)
        return _decode(path.read_bytes(), str(path))
    except OSError as error:
        raise IngoError(
            f"Cannot read the encryption key {path}: {error.strerror}. "
            "Put it back, or name it in INGO_KEY_FILE. Nothing was changed."
        ) from None


def _create(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A temporary file is private, and a crash cannot leave half a key under the real name.
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(base64.b64encode(secrets.token_bytes(KEY_BYTES)) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def _decode(written: bytes, source: str) -> Key:
    try:
        secret = base64.b64decode(written)
    except ValueError:
        secret = b""
    if len(secret) != KEY_BYTES:
        raise IngoError(f"{source} is not an encryption key: it must be {KEY_BYTES} random bytes in Base64")
    return Key(secret)
