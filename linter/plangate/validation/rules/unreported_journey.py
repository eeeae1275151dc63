"""A passing report never names one of the manifest's journeys.

The validator may have left it out. It only warns, since reports reword names. Set this rule to
"error" where validators keep to them.

Have the report give each journey, by its name, a verdict of its own.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, join, quote
from plangate.validation.evidence.folder import folders
from plangate.validation.evidence.report import mentions
from plangate.validation.evidence.verdicts import proceeds


def check(context: Context) -> Iterator[Fault]:
    for folder in context.once(folders).values():
        if proceeds(folder.claim.verdict) and not folder.by_exit_code:
            text = fold("\n".join(map(folder.text, folder.reports)))
            if absent := [
                quote(each)
                for each in [j.name for j in folder.platform.journeys]
                if not mentions(text, each)
            ]:
                message = f"the report does not mention {join(absent, 5)}"
                help = "give each journey a verdict, under the name that the manifest has"
                yield folder.fault(message, help, folder.claim.place)
