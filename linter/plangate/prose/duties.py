"""Whether a step needs a person, only checks, or asks for a change."""

import re
from typing import Literal

_LEAD = r"(?>(?:[\s*_`:.-]|\[[^\]\n]{1,20}\])*)"  # `**[US1] `
_BY_A_PERSON = r"""(?xi)
    # Manual smoke test: start it. Not "Manual testing guide" or "Manual refresh button".
    (?:manual|human) [ -] (?:(?:smoke|browser|visual|e2e|end-to-end|ui|acceptance)[ -])?
        (?: test(?:s|ing)? | verif\w+ | validation | check | qa | review | step | walkthrough )
        \b (?![ -](?:guide|procedure|script|plan|doc|page|queue|button))
  | manually \s+ (?: test | verify | validate | check | confirm | inspect | review )
  | (?:manual|human|user\ action) \** :
  | ask \ the \ (?: user | owner ) \ (?: to\ (?:approve|confirm|review) | for\ approval )
  | (?: get | obtain | await | wait\ for ) \ (?:\w+\ ){0,2} (?: approval | sign-?off )
        (?: \W*$ | \ (?:from|on|for|before)\b )
  | (?: conduct | perform | run | do ) \ (?:a\ |the\ )?
        (?: manual | user\ acceptance | usability ) \ (?:\w+\ )? (?: test | verif | qa | review )
"""
_TAGGED = r"""(?xi)  # (MANUAL TESTING) or [human]
    [(\[] \** (?: manual | human ) (?:\ (?:test|testing|step|verification|only))? \** [)\]]
"""
_BY_HAND = r"""(?xi)  # but not "manually or via test", nor "a manually added server"
    \b (?: manually | by\ hand ) (?: \s*(?:[:.(]|$) | \ (?:and|on|in|with)\b )
  | \b on\ (?:a\ )? (?: real | physical ) \ (?: device | phone | hardware )
"""
_CHECKS = r"""(?xi)
    (?: (?:final|full|smoke|regression) [ -] )?
    (?: verif(?:y|ication) | validat(?:e|ion) | confirm | check(?:point)? | ensure | (?:re-?)?run
      | execute | test | review | audit | inspect | measure | read | research | investigate
      | commit
    ) \b
"""
_REMOVES = r"(?i)\b(?:delet|remov|renam|mov(?:e|ing)|drop|retir|replac|git (?:rm|mv))"


def duty(title: str, text: str = "") -> Literal["person", "check", "work"]:
    """By how the title starts. In the rest of a task's text, only a tag counts."""
    words = re.sub(f"^{_LEAD}", "", title).rstrip("* ")
    if re.match(_BY_A_PERSON, words) or re.search(_TAGGED, f"{title}\n{text}"):
        return "person"
    if not re.match(_CHECKS, words):
        return "work"
    return "person" if re.search(_BY_HAND, words) else "check"


def may_remove(text: str, name: str) -> bool:
    """Whether a line that names a file speaks of taking something away."""
    return any(name in line and re.search(_REMOVES, line) for line in text.splitlines())
