"""Where prose names a file. `plan.intent` tells what the prose wants done with it."""

import re
from collections.abc import Container, Sequence

from plangate.diagnostic import Span

# Starting from the dot lets the search skip ordinary text at once.
_ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,19}+(?![0-9_(/\\]|[.-][A-Za-z0-9])")
_UNDOTTED = r"(?:Dockerfile|Makefile)(?![\w/-]|\.\w)"
# A path, read backwards from its end. Brackets belong to it only in pairs.
_BACKWARDS = re.compile(
    r"(?>(?:[\w@$+.~*/\\-]++|(?<=/)\)[\w.-]++\(|\]++[\w.-]++\[++|\}[\w,./ -]++\{|>[\w-]++<"
    r"|(?<=[/\\]):[A-Za-z]\b)+)"
)
_LONGEST = 250

# With no folder in front, only these tell a file from `user.email` or `example.com`.
_EXTENSIONS = frozenset(
    """astro bash bat bicep c cc cfg cjs cmake cmd conf cpp cs cshtml csproj css csv cts dart erb ex
    example exs fs gd go gradle graphql h hcl hpp hs htm html ini ipynb j2 java js json jsonc jsonl
    jsx kt kts less lock lua md mdx mjs mod mts nix php plist prisma properties proto ps1 psm1 py
    pyi razor rb rs rst sass scala scss sh sln sql sum svelte svg swift tex tf tmpl toml ts tscn tsv
    tsx txt vue xaml xml yaml yml zig zsh""".split()
)
_DOTFILE = r"\.(?:env(?:\.\w+)*|\w+(?:ignore|rc)|editorconfig|gitattributes|gitmodules|htaccess)"
_LIBRARIES = frozenset(
    f"{name}.js"
    for name in """alpine angular anime auth backbone chart cytoscape d3 day discord ember ethers
    express fabric fuse highlight leaflet marked mermaid moment nest next nextauth node nuxt p5
    passport pdf phaser pixi plotly prism react reveal solid three video vue web3""".split()
)
_COMMON_STEMS = frozenset(
    """__init__ index layout lib loading mod page readme route skill types
    +page +layout +server""".split()
)


def names(text: str, known: Container[str] = ()) -> Sequence[Span]:
    """Not addresses, versions, libraries or members of objects. Known names are passed over."""
    ends = []
    end = 0
    while found := _ENDING.search(text, end):
        previous, end = end, found.end()
        if text[previous:end].rpartition(" ")[2].lstrip("`(") not in known:
            ends.append(end)
    if "erfile" in text or "kefile" in text:
        ends = sorted(ends + [found.end() for found in re.finditer(_UNDOTTED, text)])
    return [span for end in ends if (span := _name(text, end))] if ends else ()


def is_common(name: str) -> bool:
    """Whether a project tends to have many files of this name, which alone then says little."""
    return "/" not in name and name.lower().partition(".")[0] in _COMMON_STEMS


def slashed(name: str) -> str:
    """With forward slashes, and without Markdown's escapes or a leading `./`."""
    if "\\" in name:
        name = name.replace("\\_", "_") if "/" in name or name.startswith("\\_") else name
    return name.replace("\\", "/").removeprefix("./")


def _name(text: str, end: int) -> Span | None:
    found = _BACKWARDS.match(text[end - _LONGEST if end > _LONGEST else 0 : end][::-1])
    if not found or found.end() == _LONGEST:
        return None
    start = end - found.end()
    name = text[start:end]
    if name[0] in "*-" or not name.isascii():
        start = end - len(name := _trimmed(name, text[end : end + 1]))
    if text[start - 1 : start] in ("=", ":") and re.match(r"//|\d+/", name):
        return None
    if text[start - 1 : start] == " " and text[end : end + 1] == "`":
        start = _with_spaces(text, start)
    return (start, end) if _is_file(slashed(text[start:end])) else None


def _trimmed(name: str, following: str) -> str:
    """Less emphasis, and less the words of a script that puts no space before a path."""
    name = re.sub(r"^(?:-+|\*+(?=\w)|\*\*(?=\.))", "", name)
    if following == "`":
        return name
    return re.sub(r"^[^/]*[\u2e80-\ud7ff](?=[A-Za-z]|\.\w+[/.])", "", name)


def _with_spaces(text: str, start: int) -> int:
    """Backticks hold `docs/User Guide.md` together."""
    opening = text.rfind("`", max(0, start - _LONGEST), start) + 1
    spaced = opening and re.fullmatch(r"(?:[\w-]+/)+(?:[\w-]+[ /])+", text[opening:start])
    return opening if spaced else start


def _is_file(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    stem, dot, extension = name.rpartition(".")
    if not dot:
        return name in ("Dockerfile", "Makefile")
    if extension == "js" and name.lower() in _LIBRARIES and (name[0].isupper() or not folder):
        return path.count("/") > 1
    if ("." in folder or "@" in folder) and _is_no_folder(folder):
        return False
    if (stem and extension in _EXTENSIONS) or (stem.isupper() and extension.lower() in _EXTENSIONS):
        return True
    if not stem or stem.startswith(".env"):
        return bool(re.fullmatch(_DOTFILE, name))
    return stem == "Dockerfile" or (bool(folder) and extension.islower() and len(extension) < 8)


def _is_no_folder(folder: str) -> bool:
    """A host, a package, a path cut short with dots, or the first of `a.py/b.py`."""
    first = folder.partition("/")[0]
    stem, _, ending = first.rpartition(".")
    is_host = ending in ("com", "org", "net", "io", "dev", "ai")
    return (
        "..." in folder or first[:1] == "@" or (bool(stem) and (is_host or ending in _EXTENSIONS))
    )
