"""A project's files, tree and configuration. They are cached, so make a new one to see changes."""

from collections.abc import Mapping
from functools import cached_property

from plangate.project import config
from plangate.project.files import Files
from plangate.project.tree import Tree


class Project:
    def __init__(self, root: str, unsaved: Mapping[str, str] | None = None) -> None:
        """`root` is absolute, with links resolved. `unsaved` has texts by relative path."""
        self.root = root
        self.files = Files(root, unsaved or {})
        self.tree = Tree(self.files)

    @cached_property
    def config(self) -> config.Config:
        return config.load(self.files)
