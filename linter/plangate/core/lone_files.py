"""Finds the scope entries that need no careful reading, a whole folder at a time.

A lone file is on disk just as its entry spells it, has a plain name, and is claimed once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from plangate.core.entries import is_clean
from plangate.core.model import Node
from plangate.core.resources import PACKAGE_FILES
from plangate.project.tree import Tree

_PLAIN_NAMES = r"(?a)(?>(?:\w[\w.-]*+(?<!\.)/)*)"  # cart.py/cart_test.py/


def lone_files(nodes: Sequence[Node], tree: Tree) -> frozenset[str]:
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    for entry, uses in Counter(chain.from_iterable([node.scope for node in nodes])).items():
        if uses == 1:
            by_folder[entry.rpartition("/")[0]].append(entry)
    lone: list[str] = []
    for folder, entries in by_folder.items():
        if _are_plain_files(folder, entries, tree):
            lone += entries
    return frozenset(lone)


def _are_plain_files(folder: str, entries: list[str], tree: Tree) -> bool:
    if not is_clean(folder) or "[" in folder:
        return False
    listing = tree.folder(folder)
    if listing.path != folder or not listing.entries:
        return False
    start = len(listing.prefix)
    names = [entry[start:] for entry in entries]
    if set(map(listing.entries.get, names)) != {"file"}:
        return False
    joined = "/".join(names).lower() + "/"
    return bool(re.fullmatch(_PLAIN_NAMES, joined)) and PACKAGE_FILES.isdisjoint(joined.split("/"))
