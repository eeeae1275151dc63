"""An issue names a requirement that no spec declares, or names neither one nor SPEC_GAP.

A spec declares an id by starting a bullet, a heading or a table row with it. `specs` under
`[audit]` in `.plangate/config.toml` says which files are specs.

Name the requirement that the behaviour breaks. If there is none, write SPEC_GAP.
"""

import re
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.prose import requirement_ids
from plangate.syntax.spelling import Speller
from plangate.validation import issues, requirements
from plangate.validation.issues import Issue

_HELP = "name a requirement that the specs declare, or write SPEC_GAP"


def check(context: Context) -> Iterator[Fault]:
    for issue in context.once(issues.load).values():
        # A gap may propose an id that does not exist yet.
        if issue.has("spec") and not issue.is_gap:
            yield from _faults(issue, context)


def _faults(issue: Issue, context: Context) -> Iterator[Fault]:
    declared, text = context.once(requirements.load), issue.get("spec")
    # Where a spec is linked, its file's name is no requirement.
    named = requirement_ids.mentioned(re.sub(r"(?<![\w-])[\w-]++\.md\b", "", text))
    if not named and declared.keys().isdisjoint(requirement_ids.mentioned(text.upper())):
        yield issue.fault("spec", "names neither a requirement id nor SPEC_GAP", _HELP)
    usual_help = _HELP if declared else requirements.SET_SPECS
    for name in named:
        if name not in declared:
            meant = context.once(_speller).meant(name)
            help = f"did you mean {meant}?" if meant else usual_help
            yield issue.fault("spec", f"no spec declares {name}", help, name)


def _speller(context: Context) -> Speller:
    return Speller(context.once(requirements.load))
