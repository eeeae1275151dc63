"""Masks a file of text in its own encoding, and leaves every other byte as it is."""

import codecs
import re
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

Mask = Callable[[str], str]

_PIECE = 2**22  # bytes
_LONGEST_LINE = 2**26  # characters; a longer one is masked in parts
# The mark of UTF-32 starts as that of UTF-16 does, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# UTF-16 with no mark, as Windows PowerShell appends it to any file.
_WIDE = r"(?:[\t-~]\0){8,}"
_CONTROL = r"[\x01-\x06\x10-\x1a\x1c-\x1f]"  # not those that terminals use
_TEXT_LINE = r"[^\0-\x08\n-\x1a\ufffd]{3,}+\r?\n"


def is_text(start: bytes, is_log: bool) -> bool:
    """Whether a file that starts so is text. Masking would shift the parts of any other file."""
    if start.startswith(tuple(_MARKS)):
        return True
    text = start.decode(errors="replace")
    if text.startswith("%PDF-"):
        return False
    if re.match(rf"\0?{_WIDE}", text) or (is_log and re.match(_TEXT_LINE, text)):
        return True
    has_nul, has_control = "\0" in text, bool(re.search(_CONTROL, text))
    is_not_utf_8 = "\ufffd" in text[:-1]  # the last character may only be cut off
    if has_nul and not is_log:
        return False
    return sum([has_nul, has_control, is_not_utf_8]) < 2  # text may show one such sign


def masked(source: IO[bytes], mask: Mask) -> IO[bytes] | None:
    """A masked copy, or None if there is nothing to mask."""
    source.seek(0)
    start = source.read(4)
    encoding = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    copy = _copy(source, encoding, mask) if encoding else None
    # Also after a mark, since another program may have appended its own output.
    return _copy(copy or source, "utf-8", lambda text: _also_wide(text, mask)) or copy


def _also_wide(text: str, mask: Mask) -> str:
    """Masks the text, and any stretch of UTF-16 in it, where each letter is followed by a NUL."""
    if "\0" in text:
        text = re.sub(_WIDE, lambda wide: "\0".join(mask(wide[0][::2])) + "\0", text)
    return mask(text)


def _copy(source: IO[bytes], encoding: str, mask: Mask) -> IO[bytes] | None:
    """A copy that is masked as text in this encoding, or None if that would change nothing."""
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    try:
        if all(mask(piece) == piece for piece in _pieces(source, decoder)):
            return None
        copy = TemporaryFile()  # noqa: SIM115
        copy.writelines(mask(piece).encode(encoding, errors) for piece in _pieces(source, decoder))
    except UnicodeDecodeError:  # it only starts as UTF-32 does
        return None
    copy.write(decoder.getstate()[0])  # half a character, at the end of a file that was cut off
    return copy


def _pieces(source: IO[bytes], decoder: codecs.IncrementalDecoder) -> Iterator[str]:
    """The text in pieces that end with a line, since a log may be larger than memory."""
    source.seek(0)
    decoder.reset()
    text = ""
    while data := source.read(_PIECE):
        end = _end_of_piece(text)
        yield text[:end]
        text = text[end:] + decoder.decode(data)
    yield text


def _end_of_piece(text: str) -> int:
    if len(text) > _LONGEST_LINE:
        return len(text)
    end = text.rfind("\n") + 1
    key = text.rfind("-----BEGIN ", max(0, end - 2**14), end)
    return end if key < 0 else text.rfind("\n", 0, key) + 1  # a key stays in one piece
