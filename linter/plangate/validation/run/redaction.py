"""Masks the secrets in what a validator's command left. A person's files are never changed."""

import codecs
import os
import re
import shutil
from collections.abc import Callable

from plangate.syntax.redact import redact, redact_values
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import INVENTORY
from plangate.validation.platform import Platform

_PIECE = 2**22  # characters
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def of_evidence(platform: Platform, folder: str) -> None:
    """Every text file, hidden ones too, since an archive of the folder takes them along."""
    # The journeys and the files must keep their names.
    journeys = [each.name for each in platform.journeys]
    public = "\n".join([platform.evidence_dir, *listing.names(folder), *journeys])
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            if name.lower().endswith((".log", ".txt")) and name.lower() != INVENTORY:
                of_log(path)
            elif _is_own_file(path) and (_encoding(path) != "utf-8" or not listing.is_binary(path)):
                _rewrite(path, lambda text: redact_values(text, public))


def of_log(path: str) -> None:
    """Colours go too, since they can split a secret."""
    if _is_own_file(path):
        _rewrite(path, lambda text: redact(re.sub(r"\x1b\[[0-9;]*m", "", text)))


def _is_own_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path) and os.access(path, os.R_OK)


def _encoding(path: str) -> str:
    """Windows PowerShell saves a command's output as UTF-16."""
    with open(path, "rb") as file:
        start = file.read(2)
    return _UTF_16.get(start, "utf-8") if os.path.getsize(path) % 2 == 0 else "utf-8"


def _rewrite(path: str, masked: Callable[[str], str]) -> None:
    """In pieces, since a log may be larger than memory."""
    encoding = _encoding(path)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    clean, is_changed = f"{path}.{os.getpid()}.tmp", False
    with (
        open(path, encoding=encoding, errors=errors, newline="") as source,
        open(clean, "w", encoding=encoding, errors=errors, newline="") as target,
    ):
        while piece := source.read(_PIECE) + source.readline(_PIECE):
            if piece.rfind("-----BEGIN ") > piece.rfind("-----END "):  # keep a key in one piece
                piece += "".join(source.readlines(2**14))
            written = masked(piece)
            is_changed |= written != piece
            target.write(written)
    if is_changed:
        shutil.copymode(path, clean)
        os.replace(clean, path)
    else:
        os.unlink(clean)
