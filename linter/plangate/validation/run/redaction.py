"""Masks the secrets in what a validator's command left. A person's files are never changed."""

import codecs
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator

from plangate.syntax.redact import redact, redact_values
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import INVENTORY
from plangate.validation.platform import Platform

_PIECE = 2**22  # characters
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def of_evidence(platform: Platform, folder: str) -> None:
    """Masks every text file, hidden ones too, since an archive of the folder includes them."""
    if os.path.islink(folder):
        return
    # The journeys and the files must keep their names.
    journeys = [each.name for each in platform.journeys]
    public = "\n".join([platform.evidence_dir, *listing.names(folder), *journeys])
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            if name.lower().endswith((".log", ".txt")) and name.lower() != INVENTORY:
                of_log(path)
            elif _is_own_file(path) and _is_text(path):
                _rewrite(path, lambda text: redact_values(text, public))


def of_log(path: str) -> None:
    """Masks a log and strips its colour codes, which can split a secret."""
    if _is_own_file(path):
        _rewrite(path, lambda text: redact(re.sub(r"\x1b\[[0-9;]*m", "", text)))


def _is_own_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.R_OK)


def _is_text(path: str) -> bool:
    """Whether the file can be masked. A PDF cannot, since it finds its parts by their offsets."""
    if path.lower().endswith(".pdf"):
        return False
    return _encoding(path) != "utf-8" or not listing.is_binary(path)


def _encoding(path: str) -> str:
    """UTF-8, or the UTF-16 in which Windows PowerShell saves a command's output."""
    with open(path, "rb") as file:
        start = file.read(2)
    return _UTF_16.get(start, "utf-8") if os.path.getsize(path) % 2 == 0 else "utf-8"


def _rewrite(path: str, masked: Callable[[str], str]) -> None:
    """Masks the file. One with no secret is not written, since it may belong to a container."""
    encoding = _encoding(path)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    if all(masked(piece) == piece for piece in _pieces(path, encoding, errors)):
        return
    clean = os.path.join(os.path.dirname(path), f".{uuid.uuid4().hex}.tmp")
    with open(clean, "w", encoding=encoding, errors=errors, newline="") as target:
        target.writelines(map(masked, _pieces(path, encoding, errors)))
    shutil.copymode(path, clean)
    os.replace(clean, path)


def _pieces(path: str, encoding: str, errors: str) -> Iterator[str]:
    """The file's text in pieces, since a log may be larger than memory."""
    with open(path, encoding=encoding, errors=errors, newline="") as source:
        while piece := source.read(_PIECE) + source.readline(_PIECE):
            if piece.rfind("-----BEGIN ") > piece.rfind("-----END "):  # keep a key in one piece
                piece += "".join(source.readlines(2**14))
            yield piece
