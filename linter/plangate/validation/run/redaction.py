"""Masks the secrets in what a validator's command left. A person's files are never changed."""

import copy
import errno
import gzip
import lzma
import os
import re
import shutil
import stat
import tarfile
import uuid
import zlib
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from plangate.syntax.redact import redact, redact_values
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import INVENTORY
from plangate.validation.run import masked_text, traces

_DEEPEST = 4  # archives in archives
_NAME_IS_UTF_8 = 0x800  # a flag of a zip entry
# What a damaged archive raises, and one that is encrypted.
_UNREADABLE = (
    BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def of_evidence(folder: str, public: Iterable[str] = ()) -> None:
    """Masks every file, hidden ones too. File names and the `public` texts are no secrets."""
    if os.path.islink(folder):
        return
    masker = _Masker("\n".join([*public, *listing.names(folder)]))
    for parent, _, names in os.walk(folder):
        for name in names:
            _rewrite(os.path.join(parent, name), masker.file)


def of_log(path: str) -> None:
    """Masks a command's output, whatever bytes it has."""
    _rewrite(path, lambda _, source: masked_text.masked(source, _log))


def _log(text: str) -> str:
    """Also strips the colour codes, which can split a secret."""
    return redact(re.sub(r"\x1b\[[0-9;]*m", "", text))


def _rewrite(path: str, masked: Callable[[str, IO[bytes]], IO[bytes] | None]) -> None:
    """Masks the file. One with no secret is not written, since it may belong to a container."""
    if not os.path.isfile(path) or os.path.islink(path) or not os.access(path, os.R_OK):
        return
    with open(path, "rb") as source:
        content = masked(os.path.basename(path), source)
    if content:
        folder = os.path.dirname(path)
        if not os.access(folder, os.W_OK):  # as when a command copies a read-only tree
            os.chmod(folder, os.stat(folder).st_mode | stat.S_IWUSR)
        clean = os.path.join(folder, f".{uuid.uuid4().hex}.tmp")
        with content, open(clean, "wb") as target:
            content.seek(0)
            shutil.copyfileobj(content, target)
        shutil.copymode(path, clean)
        os.replace(clean, path)


class _Masker(NamedTuple):
    """Each method gives a masked copy, or None if there is nothing to mask."""

    public: str  # text whose words are no secrets
    typed: Collection[str] = ()  # the passwords of the trace that holds the file
    depth: int = 0

    def file(self, name: str, source: IO[bytes]) -> IO[bytes] | None:
        name, start = name.lower(), source.read(8000)
        source.seek(0)
        if self.depth > _DEEPEST:
            return None
        inside = self._replace(depth=self.depth + 1)
        try:
            # By name, since an app or a document is a zip file too, and may be signed.
            if name.endswith(".zip") and start.startswith(b"PK"):
                return inside.zip(source)
            if name.endswith((".gz", ".tgz")) and start.startswith(b"\x1f\x8b"):
                return inside.gzip(name.removesuffix(".gz"), source)
            if start.startswith((b"ustar\0", b"ustar  \0"), 257):
                return inside.tar(source)
        except _UNREADABLE as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise  # the archive is sound, and must not pass for masked
            return None
        is_log = name.endswith((".log", ".txt")) and name != INVENTORY
        if not masked_text.is_text(start, is_log):
            return None

        def mask(text: str) -> str:
            text = _log(text) if is_log else redact_values(text, self.public)
            return traces.without(self.typed, text)

        return masked_text.masked(source, mask)

    def zip(self, source: IO[bytes]) -> IO[bytes] | None:
        target, has_secret = TemporaryFile(), False  # noqa: SIM115
        with ZipFile(source) as old, ZipFile(target, "w") as new:
            new.comment = old.comment
            masker = self._replace(typed=traces.passwords(old))
            for entry in old.infolist():
                with old.open(entry) as member, new.open(_zip_header(entry), "w") as written:
                    clean = masker.file(entry.filename, member)
                    has_secret |= clean is not None
                    with clean or member as content:
                        content.seek(0)
                        shutil.copyfileobj(content, written)
        return target if has_secret else None

    def tar(self, source: IO[bytes]) -> IO[bytes] | None:
        target, has_secret = TemporaryFile(), False  # noqa: SIM115
        with (
            tarfile.open(fileobj=source, ignore_zeros=True) as old,  # reads on past a bad header
            tarfile.open(fileobj=target, mode="w") as new,
        ):
            for entry in old:
                content = old.extractfile(entry) if entry.isfile() else None
                if content:
                    clean = self.file(entry.name, content)
                    has_secret |= clean is not None
                    content = clean or content
                    entry = _tar_header(entry, size=content.seek(0, os.SEEK_END))
                    content.seek(0)
                new.addfile(entry, content)
        return target if has_secret else None

    def gzip(self, name: str, source: IO[bytes]) -> IO[bytes] | None:
        with TemporaryFile() as plain, gzip.GzipFile(fileobj=source, mode="rb") as old:
            with suppress(EOFError):  # a log that was cut off can still be read
                plain.writelines(iter(old.read1, b""))
            plain.seek(0)
            clean = self.file(name, plain)
        if not clean:
            return None
        target = TemporaryFile()  # noqa: SIM115
        with clean, gzip.GzipFile(fileobj=target, mode="wb") as new:
            clean.seek(0)
            shutil.copyfileobj(clean, new)
        return target


def _zip_header(entry: ZipInfo) -> ZipInfo:
    header = copy.copy(entry)
    if not entry.flag_bits & _NAME_IS_UTF_8:
        # macOS writes UTF-8 without saying so, and Python has read that as code page 437.
        with suppress(UnicodeError):
            header.filename = entry.filename.encode("cp437").decode()
    return header


def _tar_header(entry: tarfile.TarInfo, size: int) -> tarfile.TarInfo:
    """The header of a plain file of this size, though the old one may have been sparse."""
    header = copy.copy(entry)
    header.type, header.size = tarfile.REGTYPE, size
    header.pax_headers = {
        key: value
        for key, value in entry.pax_headers.items()
        if key not in ("size", "path") and not key.startswith("GNU.sparse.")
    }
    return header
