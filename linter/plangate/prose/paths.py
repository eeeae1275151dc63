"""The one finder of paths in prose. `prose.intent` tells what the prose wants done with them.

`tokens` finds whatever has the shape of a file's name. `names` keeps those that plainly are one.
"""

import re
from collections.abc import Container

from plangate.diagnostic import Span

# The `.py` of `src/a.py`, but not of `res.py()` or `a.py.bak`. Starting from the dot lets the
# search skip ordinary text at once.
_ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,19}+(?![0-9_(/\\]|[.-][A-Za-z0-9])")
_UNDOTTED = r"(?:Dockerfile|Makefile)(?![\w/-]|\.\w)"
# A path, read backwards from its end. Brackets belong to it only in pairs.
_BACKWARDS = re.compile(
    r"""(?>(?:
    [\w@$+.~*/\\-]++
    | (?<=/)\)[\w.-]++\(  # (shop)/
    | \]++[\w.-]++\[++  # [id]
    | \}[\w,./ -]++\{  # {a,b}
    | >[\w-]++<  # <name>
    | (?<=[0-9A-F][2-9A-F])%  # %20
    | (?<=[/\\]):[A-Za-z]\b  # C:/
    )+)""",
    re.VERBOSE,
)
_LONGEST = 250

# With no folder in front, only these tell a file from `user.email` or `example.com`.
SOURCE_EXTENSIONS = frozenset(
    """astro bash bat bicep c cc cfg cjs cmake cmd conf cpp cs cshtml csproj css csv cts dart erb ex
    example exs fs gd go gradle graphql h hcl hpp hs htm html ini ipynb j2 java js json jsonc jsonl
    jsx kt kts less lock lua md mdx mjs mod mts nix php plist prisma properties proto ps1 psm1 py
    pyi razor rb rs rst sass scala scss sh sln sql sum svelte svg swift tex tf tmpl toml ts tscn tsv
    tsx txt vue xaml xml yaml yml zig zsh""".split()
)
_DOTFILE = r"\.(?:env(?:\.\w+)*|\w+(?:ignore|rc)|editorconfig|gitattributes|gitmodules|htaccess)"
_DOMAINS = frozenset("ai com dev io net org".split())
# `Node.js` is no file.
_LIBRARIES = frozenset(
    """alpine angular anime auth backbone chart cytoscape d3 day discord ember ethers express fabric
    fuse highlight leaflet marked mermaid moment nest next nextauth node nuxt p5 passport pdf phaser
    pixi plotly prism react reveal solid three video vue web3""".split()
)
_COMMON_STEMS = frozenset(
    """__init__ index layout lib loading mod page readme route skill types
    +page +layout +server""".split()
)


def names(
    text: str, known: Container[str] = (), extensions: Container[str] | None = None
) -> list[Span]:
    """The tokens that `is_file` accepts."""
    if "." not in text and "file" not in text:  # as in most titles, so it pays to leave early
        return []
    spans = []
    for start, end in tokens(text, known):
        if is_file(slashed(text[start:end]), extensions):
            spans.append((start, end))
    return spans


def tokens(text: str, known: Container[str] = ()) -> list[Span]:
    """Each path with any extension, less web addresses. Known names are passed over."""
    ends = []
    end = 0
    for found in _ENDING.finditer(text):
        previous, end = end, found.end()
        if text[previous:end].rpartition(" ")[2].lstrip("`(") not in known:
            ends.append(end)
    if "Dockerfile" in text or "Makefile" in text:
        ends = sorted(ends + [found.end() for found in re.finditer(_UNDOTTED, text)])
    spans = []
    for end in ends:
        if span := _ending_at(text, end):
            spans.append(span)
    return spans


def is_token(word: str) -> bool:
    """Whether the whole word could be a path. It needs no extension, so it may be a folder."""
    return bool(_BACKWARDS.fullmatch(word[::-1]))


def is_file(path: str, extensions: Container[str] | None = None) -> bool:
    """Not a host's page, a library or a member of an object. The path has forward slashes.

    A name with no folder needs one of the extensions, which by default are those of source code.
    """
    if extensions is None:
        extensions = SOURCE_EXTENSIONS
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    if path.startswith("file://"):
        return False
    if not dot:
        return name in ("Dockerfile", "Makefile")
    if extension == "js" and stem.lower() in _LIBRARIES and (name[0].isupper() or not folder):
        return path.count("/") > 1
    if ("." in folder or "@" in folder) and _is_no_folder(folder, extensions):
        return False
    if (stem and extension in extensions) or (stem.isupper() and extension.lower() in extensions):
        return True
    if not stem or stem.startswith(".env"):
        return bool(re.fullmatch(_DOTFILE, name))
    return stem == "Dockerfile" or (bool(folder) and extension.islower() and len(extension) < 8)


def is_common(name: str) -> bool:
    """Whether a project tends to have many files of this name, which alone then says little."""
    return "/" not in name and name.lower().partition(".")[0] in _COMMON_STEMS


def slashed(name: str) -> str:
    """With forward slashes, and without Markdown's escapes or a leading `./`."""
    if "/" in name or name.startswith("\\_"):
        name = name.replace("\\_", "_")
    return name.replace("\\", "/").removeprefix("./")


def _ending_at(text: str, end: int) -> Span | None:
    found = _BACKWARDS.match(text[max(0, end - _LONGEST) : end][::-1])
    if not found or found.end() == _LONGEST:
        return None
    name = text[end - found.end() : end]
    is_code = text.startswith("`", end)
    if name[0] in "*-" or not name.isascii():
        name = _trimmed(name, is_code)
    start = end - len(name)
    before = text[start - 1 : start]
    if before in ("=", ":") and re.match(r"//|\d+/", name):  # after a scheme, or a host's port
        return (start - len("file:"), end) if text.endswith("file:", 0, start) else None
    if before == " " and is_code:
        start = _with_spaces(text, start)
    return start, end


def _trimmed(name: str, is_code: bool) -> str:
    """Less emphasis, and less the words of a script that puts no space before a path."""
    name = re.sub(r"^(?:-+|\*+(?=\w)|\*\*(?=\.))", "", name)
    if is_code or name.isascii():
        return name
    return re.sub(r"^[^/]*[\u2e80-\ud7ff](?=[A-Za-z]|\.\w+[/.])", "", name)


def _with_spaces(text: str, start: int) -> int:
    """Backticks hold `docs/User Guide.md` together."""
    opening = text.rfind("`", max(0, start - _LONGEST), start) + 1
    spaced = opening and re.fullmatch(r"(?:[\w-]+/)+(?:[\w-]+[ /])+", text[opening:start])
    return opening if spaced else start


def _is_no_folder(folder: str, extensions: Container[str]) -> bool:
    """A path cut short with dots, a package, a host, or the first of `a.py/b.py`."""
    if "..." in folder or folder.startswith("@"):
        return True
    stem, _, ending = folder.partition("/")[0].rpartition(".")
    return bool(stem) and (ending in _DOMAINS or ending in extensions)
