"""Whether a step needs a person, only checks, or asks for a change."""

import re
from typing import Literal

_LEAD = r"(?>(?:[\s*_`:.-]|\[[^\]\n]{1,20}\])*)"  # `**[US1] `
_BY_A_PERSON = r"""(?xi)
    # Manual smoke test: start it. Not "Manual testing guide" or "Manual refresh button".
    (?:manual|human) [ -] (?:(?:smoke|browser|visual|e2e|end-to-end|ui|acceptance)[ -])?
        (?: test(?:s|ing)? | verif\w+ | validation | check | qa | review | step | walkthrough )
        (?: \s*(?:$|[^\w\s-]) | \ - | \ (?:of|on|in|with|for|and|that|by|against|using|per)\b )
  | manually \ (?! \w+[^e]ed\b )  # but not "Manually added servers persist"
  | (?: user\ acceptance\ testing | usability\ testing | UAT ) (?: \s*(?:$|[:(]) | \ (?:of|with)\b )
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
_SAID_SO = r"""(?xi)  # of the task itself, and not "Refunds must be approved by a human"
    (?: ^[\W_]*+ | [.;][ ] ) (?: (?:this|it) (?:\ (?:task|step))? \ )? (?:
        (?: must | has\ to | needs\ to | can\ only ) \ be\ (?:done|performed)
            \ (?: by\ (?:a\ human|a\ person|hand) | manually )
      | (?: requires | needs ) \ a\ (?:human|person) (?: \W*$ | [.:;] | \ to\b ) )
  | \b (?: not | don['’]t | never ) \ (?:give|assign|delegate) \ (?:it|this) (?:\ task)?
        \ to\ an\ (?:agent|AI)
"""
_MAY_CHECK = r"""(?xi)
    (?: (?:final|full|smoke|regression) [ -] )?
    (?: verif(?:y|ication) | validat(?:e|ion) | confirm | check(?:point)? | ensure | (?:re-?)?run
      | execute | test | review | audit | inspect | measure | read | research | investigate
      | commit
    ) \b
"""
_CHECKPOINT = r"""(?xi)  # "Checkpoint B - the parser works", but not "Checkpoint manager"
    (?: final\ | 最终 | 최종\ )? (?: checkpoint | 检查点 | 체크포인트 | チェックポイント )
    (?:\ \w\d?)? \s* (?: $ | [:：(（—–] | -\s )
"""
# The whole title, since "Check passwords" and "Run migrations on startup" are work.
_ONLY_CHECKS = r"""(?xi) (?:
    verification | smoke\ test
  | (?:final|full) \ (?:[\w-]+\ )? (?: verification | check | review ) (?:\ pass)?
  | final\ validation
  | (?: (?:re-?)?run | execute ) \ (?:[\w.-]+\ ){0,4} (?:
        tests | suite | lint(?:er|ing)? | checks | verification
        | (?:final|quickstart\S*)\ validation
        | (?: `[^`]* | \./\S* ) (?: test | lint | check ) (?: [^`]*` | \S* )
    ) (?: (?: : | \ [—–-]\  | \ (?:with|via)\ [`.] ) .*
        | (?:\ \([^()]*\))? ,?\ (?:and|to)\ (?:verify|confirm|ensure|fix) \b .* )?
  | (?: verify | confirm ) \ that\ .*
  | (?: verify | confirm | ensure | check ) \ (?:
        (?:[\w`.-]+\ ){0,5} (?: (?:tests|suite|build)\ (?:still\ )?(?:pass(?:es)?|succeeds)
        | still\ works? | no\ regressions ) )
) (?:\ \([^()]*\))? \.?
"""
_ALSO_WORK = r"""(?xi)  # Verify that it starts, and document the result
    (?: \b(?:and|then) | [,;.:] ) \ (?:
        add | write | create | update | implement | document | record ) \b
"""
_REMOVES = r"(?i)\b(?:delet|remov|renam|mov(?:e|ing)|drop|retir|replac|git (?:rm|mv))"


def duty(title: str, text: str = "", has_files: bool = False) -> Literal["person", "check", "work"]:
    """In doubt it is work: a wrong "check" would be done with nothing changed."""
    words = _words(title)
    is_by_hand = re.match(_MAY_CHECK, words) and re.search(_BY_HAND, words)
    is_said = any(re.search(_SAID_SO, line) for line in (title, *text.splitlines()))
    if is_by_hand or is_said or _names_a_person(title):
        return "person"
    is_check = not has_files and re.fullmatch(_ONLY_CHECKS, words)
    if (is_check or re.match(_CHECKPOINT, words)) and not re.search(_ALSO_WORK, words):
        return "check"
    return "work"


def may_check(title: str) -> bool:
    """By how it starts, which is too little to call a task done."""
    return bool(re.match(_MAY_CHECK, _words(title))) or _names_a_person(title)


def _names_a_person(title: str) -> bool:
    return bool(re.match(_BY_A_PERSON, _words(title)) or re.search(_TAGGED, title))


def _words(title: str) -> str:
    return re.sub(f"^{_LEAD}", "", title).rstrip("* ")


def may_remove(text: str, name: str) -> bool:
    """Whether a line that names a file speaks of taking something away."""
    return any(name in line and re.search(_REMOVES, line) for line in text.splitlines())
