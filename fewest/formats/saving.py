"""Writes a file so that it appears whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError, Place


def save(file: str | os.PathLike[str], content: bytes) -> None:
    with _draft_for(file) as (draft, path):
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)


def require_writable(file: str | os.PathLike[str]) -> None:
    """Refuse a file that cannot be saved, before the work that would go into it."""
    with _draft_for(file) as (draft, _):
        draft.touch()


@contextlib.contextmanager
def _draft_for(file: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    place, path = Place(os.fspath(file)), Path(os.path.realpath(file))
    if os.fspath(file) in ("", "-"):
        raise InputError(f"{os.fspath(file)!r} cannot be written to. Name a file.")
    if not os.path.basename(file) or (os.path.exists(file) and not os.path.isfile(file)):
        raise InputError("it is a folder or a device. Name a file.", place)
    draft = path.parent / f".fewest-{os.urandom(6).hex()}"
    try:
        yield draft, path
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}. Check the folder.", place) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
