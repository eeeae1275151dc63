"""Hides credentials in text that is about to be shown or stored."""

import os
import re
from functools import cache

MASK = "***"
_SHAPES = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z)",
    r"(?<![\w-])(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[^\W_]{30})|pypi-Ag|xox[a-z]-)[\w.-]{16,}",
    r"(?<![\w-])(?:sk-|[sr]k_live_|AIza|eyJ)[\w.-]{20,}",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"(?<=://)[^\s/@]++(?=@)",
)
# What follows the label is hidden, and the label stays.
_LABELS = (
    r"(?i)(authorization[\"']?: *+[\"']?(?:\w++ )?|\bbearer (?=\S{16}))[^\s\"']+",
    r"(?i)((?:secret|token|passw(?:or)?d|(?:api|access|private|secret)[_-]?key|[?&]sig)"
    r"[\"']?(?: ?= ?(?!=)|: ))(?:\"[^\"\n]{0,200}\"|'[^'\n]{0,200}'|[^\s&]+)",
)
_SECRET_NAME = r"(?i)(?:token|secret|passw(?:or)?d|passphrase|credentials?|_key|apikey|_pat|_pass)$"


def redact(text: str, token: str = "") -> str:
    """Masks what looks like a credential, `token`, and the secrets in our environment."""
    for secret in filter(None, (token, *_own_secrets())):
        text = text.replace(secret, MASK)
    for shape in _SHAPES:
        text = re.sub(shape, MASK, text)
    for label in _LABELS:
        text = re.sub(label, rf"\1{MASK}", text)
    return text


@cache
def _own_secrets() -> list[str]:
    """The longest first, since one may hold another. A short value is a switch, or a word."""
    named = [value for name, value in os.environ.items() if re.search(_SECRET_NAME, name)]
    return sorted((value for value in named if len(value) >= 8), key=len, reverse=True)
