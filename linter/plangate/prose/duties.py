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
# The whole title, since "Check passwords" and "Ensure passwords are hashed" are work.
_ONLY_CHECKS = r"""(?xi) (?:
    verification | smoke\ test
  | (?:final|full) \ (?:[\w-]+\ )? (?: verification | check | review ) (?:\ pass)?
  | final\ validation
  | (?: ensure | check ) \ (?:[\w`.-]+\ ){0,5} (?:
        (?:tests|suite|build)\ (?:still\ )?(?:pass(?:es)?|succeeds)
      | still\ works? | no\ regressions )
) (?:\ \([^()]*\))? \.?
"""
_ALSO_WORK = r"""(?xi)  # Checkpoint: it starts, and document the result
    (?: \b(?:and|then) | [,;.:] ) \ (?:
        add | write | create | update | implement | document | record ) \b
"""
# These three match only how a title starts, so each is a check only if no line asks for work.
_RUNS_A_CHECK = r"""(?xi)  # Run `go vet ./...` on the server. Not "Run `npm init` and verify it".
    (?: (?:re-?)?run | execute ) \b
    (?! .* (?<!\w-) \b (?: create | init | generat | codegen | scaffold | migrat | update\b
                         | when\b | every\ \d ) )
    .*? (?: (?<!\bla) test | suite | lint | check (?!out|sum) | verif | validat | quickstart
          | confirm | \bvet\b | audit | \be2e\b | (?<!to\ ) build )
"""
# Only facts about the software itself. "Verify the signature is valid" may be the product's job.
_STATES_A_FACT = r"""(?xi)  # Verify the footer links work
    (?: verify | confirm | validate ) \b
    (?! \ (?: dialog | modal | button | prompt ) \b )  # "Confirm dialog" names a thing to build
    .*? \b (?:
        works | (?<=s\ ) work | still\ work | compiles? | renders | displays | tested
      | quickstart | regressions?
      | (?: test | code | line ) \ coverage | backwards?\ compatibility
      | (?: tests? | suite | builds? | linter | baseline ) \b .{0,40}?
            \b (?: pass(?:es)? | succeeds? | green )
      | (?: branch | working\ tree ) \b .{0,80}? \b (?: clean | up\ to\ date | rebased )
      | clean\ working\ tree
    ) \b
"""
_NAMES_A_CHECK = r"""(?xi)  # Full verification: both builds, and the linter
    (?: final | full ) \ (?: verification | validation | check ) (?: : | \ that\b )
  | review \ (?: all | existing ) \b
"""
_ASKS_FOR_WORK = r"""(?xi)
    # A verb where a step starts. To fix whatever the check finds may need no change.
    (?: \b (?: and | then | to | please ) \  | [,;.:()\]—–+*-] \s*+ | ^ \s*+ ) (?:
        add | write | create | update | implement | document | record | (?:re)?generate | capture
      | remove | delete | refactor | install | save | attach | reject | raise | throw | return
      | extend | replace | rewrite | rename | move | convert | change | modify | configure
      | publish | set\ up | build\ an? | make\ (?:it|them) ) \** \s
    # Something that the product or its CI is to do.
  | \b (?: in\ parallel | nightly | in\ CI
        | (?:on|at) \ (?: each | every | startup | submit | login | uploads? | incoming )
        | before \ \w+ing | middleware | handler ) \b
"""
_CODE = r"`[^`\n]*`"


def duty(title: str, text: str = "", has_files: bool = False) -> Literal["person", "check", "work"]:
    """Classifies a step. In doubt it is work, since a "check" can be done with nothing changed."""
    words = _words(title)
    is_by_hand = re.match(_MAY_CHECK, words) and re.search(_BY_HAND, words)
    is_said = any(re.search(_SAID_SO, line) for line in (title, *text.splitlines()))
    if is_by_hand or is_said or _names_a_person(title):
        return "person"
    if re.search(_ALSO_WORK, words):
        return "work"
    if re.match(_CHECKPOINT, words):
        return "check"
    is_check = re.fullmatch(_ONLY_CHECKS, words) or _reads_as_a_check(words, text)
    return "check" if is_check and not has_files else "work"


def _reads_as_a_check(title: str, text: str) -> bool:
    if not any(re.match(each, title) for each in (_RUNS_A_CHECK, _STATES_A_FACT, _NAMES_A_CHECK)):
        return False
    lines = re.sub(_CODE, "code", f"{title}\n{text}").splitlines()
    return not any(re.search(_ASKS_FOR_WORK, line) for line in lines)


def may_check(title: str) -> bool:
    """Whether a title starts as a check does. That is too little to call its task done."""
    return bool(re.match(_MAY_CHECK, _words(title))) or _names_a_person(title)


def _names_a_person(title: str) -> bool:
    return bool(re.match(_BY_A_PERSON, _words(title)) or re.search(_TAGGED, title))


def _words(title: str) -> str:
    return re.sub(f"^{_LEAD}", "", title).rstrip("* ")
