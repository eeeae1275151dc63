"""The passwords that a Playwright trace saw typed. It repeats them in places with no label."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus
from zipfile import ZipFile

from plangate.syntax.redact import MASK

# What surrounds a whole value: "value":"x" in JSON, fill(\"x\") in a string, or pw=x& in a form.
_BEFORE_VALUE = r'(?:(?<=:")|(?<=\\")|(?<==))'
_AFTER_VALUE = r'(?=\\?"(?!:)|&|$)'


def passwords(archive: ZipFile) -> set[str]:
    """Each one as JSON writes it, and as a form sends it."""
    typed: set[str] = set()

    def note(fields: dict[str, Any]) -> None:
        typed.update(_typed(fields))

    for entry in archive.infolist():
        if entry.filename.endswith(".trace"):
            with archive.open(entry) as events:
                for event in events:
                    if b"assword" in event:
                        with suppress(ValueError, RecursionError):
                            json.loads(event, object_hook=note)
    in_json = {json.dumps(each, ensure_ascii=False)[1:-1] for each in typed}
    return in_json | {quote_plus(each, errors="replace") for each in typed}


def _typed(fields: dict[str, Any]) -> Iterator[str]:
    """The value of a password box in a snapshot, or of an action whose selector names one."""
    if fields.get("type") == "password" or "assword" in str(fields.get("selector")):
        for key in ("__playwright_value_", "value", "text"):
            value = fields.get(key)
            if isinstance(value, str) and len(value) > 3 and value != "password":
                yield value


def without(typed: Collection[str], text: str) -> str:
    """Masks a password where it is a whole value, since it may also be an everyday word."""
    for each in typed:
        if each in text:
            text = re.sub(_BEFORE_VALUE + re.escape(each) + _AFTER_VALUE, MASK, text)
    return text
