"""Whether text marks its task as HIGH risk, or names it as a spike."""

import re

_MARK = (
    r"(?i:\[\s?(?:high[ _-]risk|risk:? high)\s?\])"
    # Not in quotes or code, nor "Risk: high memory use", which says what the risk is.
    r"|(?<![\"'“{])(?<!\{ )\b(?i:risk(?: level)?)\**(?::| [-–—](?= HIGH))[^\w\"']{0,6}"
    r"(?i:high)\b(?!-\w| CPU)(?:(?<=HIGH)|(?! (?!because|since|as |due|if |and |so |for )[a-z]))"
    # A tag of its own, and not the subject, as in "Flag HIGH risk payments".
    r"|(?:^|(?<=[(\n])|(?<=[.:|—–-] )|(?<=his is )|(?<=his is a ))[^\w\"'\n]{0,5}"
    r"(?:HIGH[ _-](?i:risk)|High[ -]Risk)(?: task| change)?(?![ -]?\w)"
)
# Not `Object.prototype`, "prototype pollution" or a spike in traffic.
_SPIKE = (
    r"(?i)(?<![a-z.])(?<!traffic )(?<!latency )(?<!memory )(?<!cpu )(?<!load )"
    r"(?:spike|prototyp(?:e|ing))"
    r"(?![a-z]|[ -](?:pollution|chain|detection|findings|results|in (?:traffic|latency)))"
)
# Work that follows a spike is not one.
_FOLLOWS = (
    r"(?i)\b(?:after|based on|from|per|promote|replace|productioni[sz]e)[ -](?:the[ -])?(?:\w+ )?"
    r"(?:spike|prototype)"
)


def names_spike(name: str) -> bool:
    return bool(re.search(_SPIKE, re.sub(_FOLLOWS, "", name)))


def marks_high_risk(text: str) -> bool:
    """The subject alone never does."""
    return "risk" in text.lower() and bool(re.search(_MARK, text))
