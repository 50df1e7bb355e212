"""Reads files as people save them: any line endings, with or without a BOM, in UTF-8, UTF-16 or Windows-1252."""

import codecs
import io
import re
import sys
import tokenize

from .. import limits
from ..errors import InputError, Place

STANDARD_INPUT = "-"

_MARKS = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def shown(file: str) -> str:
    return "standard input" if file == STANDARD_INPUT else file


def read_bytes(file: str, most: int = limits.FILE_BYTES, remedy: str = "Split it.") -> bytes:
    if file == STANDARD_INPUT and sys.stdin is None:
        raise InputError("it is closed. Pipe the text in, or name a file.", Place(shown(file)))
    try:
        if file == STANDARD_INPUT:
            data = sys.stdin.buffer.read(most + 1)
        else:
            with open(file, "rb") as stream:
                data = stream.read(most + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}. Check the path.", Place(shown(file))) from None
    if len(data) > most:
        raise InputError(f"it is over the limit of {most >> 20} MiB. {remedy}", Place(shown(file)))
    return data


def decode(data: bytes, file: str) -> str:
    """The text, with every line ending as a newline."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:200].count(0) > len(data[:200]) // 5:
        encoding = "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = "\0" if encoding else data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("it is not a text file. Save it as text, in UTF-8.", Place(shown(file)))
    # Files that were joined have a mark in the middle, and DOS ended files with Ctrl-Z.
    return re.sub("\r+\n?", _newlines, text).replace("\ufeff", "").rstrip("\x1a")


def _newlines(ending: re.Match[str]) -> str:
    return "\n" if ending[0].endswith("\n") else "\n" * len(ending[0])


def read_text(file: str) -> str:
    return decode(read_bytes(file), file)


def source_text(data: bytes, file: str) -> str:
    """A Python file's text: in the encoding that it declares, or else as any other text file."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return decode(data, file) if encoding.startswith("utf-8") else data.decode(encoding)
    except (SyntaxError, UnicodeDecodeError):
        return decode(data, file)
