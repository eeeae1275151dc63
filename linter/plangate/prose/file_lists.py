"""What a label or a sentence says about the files that are listed below it."""

import re

# "Do not delete or change", but not "Do not change its name", which is about the file above.
FORBIDS = r"""(?: \b (?: not | never | no | without ) | n['’]t ) [*_]*+ [ ] (?:\w++,?[ ]){0,3}
    (?: touch | modif | chang | edit | delet | remov | alter | updat ) \w*+ (?! [ ]its?\b )"""
_LEAVES_ALONE = r"""(?xi) \b (?:
    unchanged | untouched | off[ -]limits | (?: out[ ]of | not[ ]in ) [ ]scope
  | read[ -]only | only[ ](?:to[ ])?(?:be[ ])?read | for[ ] (?: reference | context )
  | as[ ]an?[ ] (?: model | example | guide | reference )
  | leave[ ](?:\w++[ ]){0,3} (?: alone | as[ ](?:is|they) ) ) \b
  | ^\W*+ (?: read | see | look | consult ) \b"""
# These count only in a label. Most must be all of it, since "Input form:" is work.
_ONLY_READ = r"""(?xi) \b (?: not | never | read | references? ) \b
  | (?: ^\W*+ | \b (?: to | for | also ) [ ] ) (?:
        reading | related | relevant | existing | background | similar | context | keep | avoid
      | ignored? | excluded? | protected | frozen | see | follow | uses | used | consumes | inspect
      | review | check | verify | inputs? | based | imports | requires | depends
    ) (?: [ ] (?: files | code | tests | only | by | on ) )*+ \W*+ $"""
_WRITES = r"""(?xi) \b (?:
    modif(?:y|ie[sd]) | (?: updat | creat | chang | delet | remov ) e[sd]?
  | (?: edit | add | touch | affect ) (?:e?[sd])? ) \b"""
_OTHER_FIELD = r"""(?xi) \W*+ (?: (?: test | execution | implementation ) [ ] )? (?:
    approach | goal | notes? | steps? | run | expected | patterns? | scenarios? | requirements?
  | interfaces | prerequisites | commands? | risks? | spec | design | example ) \b"""
# "Database:", "**Admin pages**" or "### Frontend". A full stop would make it a sentence.
_LABEL = r"[^\w`]*+\w[\w/&+'’-]*+(?:,? [\w/&+'’-]++){0,3}+[*_ ]*+(?:\([^()]*+\))?[*_:： ]*+"
_INTRODUCES = r"(?i)[:：][*_\s]*+$|\b(?:these|following|below)\b"


def is_label(line: str) -> bool:
    """Whether a line is only a few words that name what follows."""
    return bool(re.fullmatch(_LABEL, line.rstrip()))


def is_other_field(line: str) -> bool:
    """Whether a line starts another part of the task, such as "Approach:" or "Step 1: Test"."""
    return is_label(line.partition(":")[0]) and bool(re.match(_OTHER_FIELD, line))


def rules_out(line: str) -> bool:
    """Whether the files below a line are only to be read, or are not to be touched."""
    if re.search(f"(?xi){FORBIDS}", line):
        return True
    if re.search(_WRITES, line):  # "Read and update:"
        return False
    return bool(re.search(_LEAVES_ALONE, line) or (is_label(line) and re.search(_ONLY_READ, line)))


def introduces(line: str) -> bool:
    """Whether a line points to the list below it."""
    return bool(re.search(_INTRODUCES, line))


def may_lead_to_written(line: str) -> bool:
    """Whether the task may write the files below a line. A sentence about them must say so."""
    if rules_out(line) or is_other_field(line):
        return False
    return is_label(line) or not introduces(line) or bool(re.search(_WRITES, line))
