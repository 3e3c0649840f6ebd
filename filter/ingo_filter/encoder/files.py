"""Finds or downloads the pretrained files, and caches what is built from them."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from ingo_lexicon.errors import IngoError

REPOSITORY, _REVISION = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
CHECKPOINT, VOCABULARY, ADAPTER = "model.safetensors", "sentencepiece.bpe.model", "adapter.safetensors"
CHECKSUMS = {
    CHECKPOINT: "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    VOCABULARY: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
_FORMAT = 1  # raise it when the cached files change


def check_folder(folder: Path | None) -> None:
    """Raise unless the user's folder, if there is one, holds the base or an adapter."""
    if folder and not any((folder / name).is_file() for name in (CHECKPOINT, ADAPTER)):
        raise IngoError(f"{folder} is not a folder with the encoder's {CHECKPOINT} or {ADAPTER}")


def pretrained(name: str, folder: Path | None = None) -> Path:
    """One of the base's files, checked: from `folder` if that holds the base, or else from the Hugging Face hub."""
    path = folder / name if folder and (folder / CHECKPOINT).is_file() else _download(name)
    if not path.is_file():
        raise IngoError(f"{path} is missing; copy it from {REPOSITORY}")
    if _checksum(path) != CHECKSUMS[name]:
        raise IngoError(f"{path.resolve()} is damaged or is not {name} of {REPOSITORY}; delete or replace it")
    return path


def cached(key: str, build: Callable[[Path], None]) -> Path:
    """The cache's folder for `key`. If it is missing, `build` fills it, once among all processes.

    The folder gets its name only when it is complete, so an interrupted build is started again.
    """
    folder = user_cache_path("ingo", appauthor=False) / "encoder" / f"{key}-v{_FORMAT}"
    try:
        if not folder.is_dir():
            _build_once(folder, build)
    except OSError as error:
        raise IngoError(f"cannot build the encoder in {folder.parent}: {error}") from error
    return folder


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report a failure to load from a cache folder as an `IngoError` that says how to recover."""
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors have no narrower base class
        raise IngoError(f"cannot load the encoder ({_cause(error)}); delete {folder} to build it again") from error


def _build_once(folder: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.is_dir():
            return
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        build(partial)
        partial.rename(folder)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Asked to download a file that it has, the client may still call the hub.
    if isinstance(found := try_to_load_from_cache(REPOSITORY, name, revision=_REVISION), str):
        return Path(found)
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=_REVISION))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise IngoError(f"cannot download the encoder ({REPOSITORY}): {_cause(error)}") from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
