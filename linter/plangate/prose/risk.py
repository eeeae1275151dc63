"""Whether text marks its task as HIGH risk, or names it as a spike."""

import re

_MARK = r"""(?x)
    (?i:\[\s?(?:high[ _-]risk|risk:?\ high)\s?\])  # [high risk]
    # "Risk: HIGH", but not in quotes or code, nor "Risk: high memory use".
    | (?<!["'“{])(?<!\{\ )\b(?i:risk(?:\ level)?)\**(?::|\ [-–—](?=\ HIGH))[^\w"']{0,6}
      (?i:high)\b(?!-\w|\ CPU)
      (?:(?<=HIGH)|(?!\ (?!because|since|as\ |due|if\ |and\ |so\ |for\ )[a-z]))
    # "HIGH RISK" as a tag of its own, but not "Flag HIGH risk payments".
    | (?:^|(?<=[(\n])|(?<=[.:|—–-]\ )|(?<=his\ is\ )|(?<=his\ is\ a\ ))[^\w"'\n]{0,5}
      (?:HIGH[ _-](?i:risk)|High[ -]Risk)(?:\ task|\ change)?(?![ -]?\w)"""
_SPIKE = r"""(?xi)
    # Not `Object.prototype`, a traffic spike or "prototype pollution".
    (?<![a-z.])(?<!traffic\ )(?<!latency\ )(?<!memory\ )(?<!cpu\ )(?<!load\ )
    (?:spike|prototype|prototyping)
    (?![a-z]|[ -](?:pollution|chain|detection|findings|results|in\ (?:traffic|latency)))"""
_FOLLOWS = r"""(?xi)
    # "Replace the login prototype" follows a spike, and is not one.
    \b(?:after|based\ on|from|per|promote|replace|productioni[sz]e)
    [ -](?:the[ -])?(?:\w+\ )?(?:spike|prototype)"""


def names_spike(name: str) -> bool:
    return bool(re.search(_SPIKE, re.sub(_FOLLOWS, "", name)))


def marks_high_risk(text: str) -> bool:
    """Whether the text has an explicit mark. A subject such as payments never counts."""
    return "risk" in text.lower() and bool(re.search(_MARK, text))
