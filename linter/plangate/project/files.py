"""Reads and writes a project's files. Paths are relative to its root, with forward slashes."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from json import detect_encoding

from plangate.diagnostic import Location, Place, Unreadable, UserError
from plangate.syntax.document import Document

MAX_BYTES = 16 * 2**20
_FIRST_READ = 2**16
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
# Windows gives the last for a name that no file can have there, such as `a*`.
_NO_FOLDER = (errno.ENOENT, errno.ENOTDIR, errno.EINVAL)


class Files:
    def __init__(self, root: str, unsaved: Mapping[str, str]) -> None:
        self.root = root
        self.unsaved = unsaved
        self._texts = dict(unsaved)
        self._names: dict[str, list[str]] = {}
        self._documents: dict[str, Document] = {}
        # By path, for the files that were not plain UTF-8.
        self.encodings: dict[str, str] = {}

    def absolute(self, path: str) -> str:
        return f"{self.root}/{path}"

    def exists(self, path: str) -> bool:
        """True for a file or a folder, on disk or in the editor."""
        return os.path.lexists(self.absolute(path)) or any(within(p, path) for p in self.unsaved)

    def names(self, folder: str) -> list[str]:
        """What is in a folder, sorted. Nothing, if there is no such folder."""
        if folder not in self._names:
            below = (path for path in self.unsaved if path.startswith(folder + "/"))
            names = {path[len(folder) + 1 :].partition("/")[0] for path in below}
            try:
                names.update(os.listdir(self.absolute(folder)))
            except OSError as error:
                if error.errno not in _NO_FOLDER:
                    raise
            self._names[folder] = sorted(names)
        return self._names[folder]

    def text(self, path: str) -> str:
        """A file's text, with its line ends as they are. Raises `Unreadable`."""
        text = self._texts.get(path)
        if text is None:
            data = _read(f"{self.root}/{path}")
            # Asking takes a tenth as long as reading a small file, and plain ASCII needs no asking.
            encoding = "utf-8" if data.isascii() and 0 not in data else detect_encoding(data)
            text = self._texts[path] = _decode(data, encoding)
            if encoding != "utf-8":
                self.encodings[path] = encoding
        return text

    def document(self, path: str) -> Document:
        if path not in self._documents:
            try:
                self._documents[path] = Document(path, self.text(path))
            except Unreadable:
                self._documents[path] = Document(path, "")
        return self._documents[path]

    def locate(self, place: Place) -> Location:
        return self.document(place.path).locate(place)

    def encoded(self, path: str, text: str) -> bytes | None:
        """New text in the file's own encoding, or None if the file changed since it was read."""
        data = _read(self.absolute(path))
        encoding: str = detect_encoding(data)
        if _decode(data, encoding) != self.text(path):
            return None
        if encoding in ("utf-16", "utf-32"):  # these codecs would write this machine's byte order
            encoding += "-le" if data.startswith(b"\xff") else "-be"
            text = "\ufeff" + text
        return text.encode(encoding, "backslashreplace")


def within(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies below it. The root is the empty path."""
    return not folder or path == folder or path.startswith(folder + "/")


def folders(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, each with a slash at its end."""
    path = path.removesuffix("/")
    while path := path.rpartition("/")[0]:
        yield f"{path}/"


def slashed(path: str) -> str:
    """A path that the system gave, with forward slashes on Windows too."""
    return path.replace(os.sep, "/")


def relative(path: str, root: str) -> str:
    """An absolute path as the project spells it. Outside the project, it starts with `..`."""
    try:
        spelled = slashed(os.path.relpath(path, root))
    except ValueError:  # another drive
        return ".."
    return "" if spelled == "." else spelled


def bytes_or_nothing(path: str) -> bytes:
    """What the file at an absolute path holds, if it can be read."""
    try:
        return _read(path)
    except Unreadable:
        return b""


def write(path: str, data: bytes) -> None:
    """Replaces the file at an absolute path whole or not at all, and keeps its permissions."""
    write_all({path: data})


def write_all(contents: Mapping[str, bytes]) -> None:
    """Replaces all of the files or none, even if the disk is full or one of them is held open."""
    new = {path: f"{path}.tmp.{os.getpid()}" for path in contents}
    old: dict[str, str] = {}  # backups, all made before any file is replaced
    replaced = []
    try:
        for path, data in contents.items():
            _stage(new[path], data, like=path)
            if len(contents) > 1 and os.path.isfile(path):
                old[path] = new[path] + ".old"
                with open(path, "rb") as file:
                    _stage(old[path], file.read(), like=path)
        for path in contents:
            _replace(new[path], path)
            replaced.append(path)
    except BaseException as error:
        if isinstance(error, OSError):
            error.filename = path  # not the temporary name, which the user never sees
            if sys.platform == "win32" and isinstance(error, PermissionError):
                error.strerror = "is open in another program, or is not writable"
        _put_back({path: old.pop(path, None) for path in replaced})
        raise
    finally:
        for leftover in (*(new[path] for path in new.keys() - replaced), *old.values()):
            _discard(leftover)


def _stage(path: str, data: bytes, like: str) -> None:
    _discard(path)
    with open(path, "xb") as file:
        file.write(data)
    with suppress(FileNotFoundError):
        os.chmod(path, stat.S_IMODE(os.stat(like).st_mode))


def _replace(source: str, target: str) -> None:
    """Renames over a file. On Windows any reader blocks that, so it retries for a second."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.05)
    return os.replace(source, target)


def _put_back(copies: Mapping[str, str | None]) -> None:
    """Restores files from their copies, and deletes those that were new, which have none."""
    stranded = []
    for path, copy in copies.items():
        if copy is None:
            _discard(path)
            continue
        try:
            _replace(copy, path)
        except OSError:
            stranded.append(f"{copy} to {os.path.basename(path)}")
    if stranded:
        message = "writing failed, and not every file could be put back as it was"
        raise UserError(message, f"rename {', '.join(stranded)}")


def _discard(path: str) -> None:
    with suppress(OSError):
        if sys.platform == "win32":  # which deletes no read-only file
            os.chmod(path, stat.S_IWRITE)
        os.unlink(path)


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, _FLAGS)
        try:
            data = os.read(descriptor, _FIRST_READ)
            return data if 0 < len(data) < _FIRST_READ else data + _rest(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        help = "make it a readable file, or delete it"
        raise Unreadable(f"cannot be read: {error.strerror}", help) from None


def _rest(descriptor: int) -> bytes:
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("is not a regular file", "replace it with one, or delete it")
    if status.st_size > MAX_BYTES:
        raise Unreadable(f"is larger than {MAX_BYTES >> 20} MiB", "move the bulk to another file")
    with open(descriptor, "rb", closefd=False) as file:
        return file.read(MAX_BYTES)


def _decode(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise Unreadable("is not UTF-8 or UTF-16 text", "save it as UTF-8") from None
    if "\0" in text:
        raise Unreadable("is binary, not text", "restore the file, or delete it")
    return text
