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
  | ^\W*+ (?: read | see | look | consult ) [ ]"""
# These must be all of a label, since "Input form:" and "API reference:" are work.
_LABEL_OF = r"""(?xi) \W*+ (?: files[ ] )? (?: (?: to | for | also ) [ ] )? (?: {} )
    (?> (?: [ ] (?: files | code | tests | only | by | on ) )* ) \W*+ $"""
_ONLY_READ = _LABEL_OF.format(
    "never|read|reading|references?|see|inspect|keep|avoid|ignored?|excluded?|protected|frozen"
    "|forbidden"
)
# Within a `Files` list, or after "New:", "Existing:" is work. Elsewhere it is only background.
_BACKGROUND = _LABEL_OF.format(
    "related|relevant|existing|background|similar|context|follow|uses|used|consumes|review"
    "|check|verify|inputs?|based|imports|requires|depends"
)
# "Modify (no change of behaviour):"
_STARTS_WORK = r"(?i)\W*+(?:modify|update|edit|create|change|fix|move|refactor)\b"
_WRITES = r"""(?xi) \b (?:
    modif(?:y|ie[sd]) | (?: updat | creat | chang | delet | remov ) e[sd]?
  | (?: edit | add | touch | affect ) (?:e?[sd])? ) \b"""
_OTHER_FIELD = r"""(?xi) \W*+ (?: (?: test | execution | implementation ) [ ] )? (?:
    approach | goal | notes? | steps? | run | expected | patterns? | scenarios? | requirements?
  | interfaces | prerequisites | commands? | risks? | spec | design | example ) \b"""
# "Database:", "**Admin pages**" or "### Frontend". A full stop would make it a sentence.
_LABEL = r"[^\w`]*+\w[\w/&+'’-]*+(?>(?:,? [\w/&+'’-]++){0,3})[*_ ]*+(?:\([^()]*+\))?[*_:： ]*+"
_INTRODUCES = r"(?i)[:：][*_\s]*+$|\b(?:these|following|below)\b"


def is_label(line: str) -> bool:
    """Whether a line is only a few words that name what follows."""
    return bool(re.fullmatch(_LABEL, line.rstrip()))


def is_other_field(line: str) -> bool:
    """Whether a line starts another part of the task, such as "Approach:" or "Step 1: Test"."""
    return is_label(line.partition(":")[0]) and bool(re.match(_OTHER_FIELD, line))


def rules_out(line: str) -> bool:
    """Whether the files below a line are only to be read, or are not to be touched."""
    if re.match(_STARTS_WORK, line):
        return False
    if re.search(f"(?xi){FORBIDS}", line):
        return True
    if re.search(_WRITES, line):  # "Read and update:"
        return False
    return bool(re.search(_LEAVES_ALONE, line) or re.match(_ONLY_READ, line))


def is_background(line: str) -> bool:
    """Whether a line starts with a label such as "Related:", whose files are likely only read."""
    return bool(re.match(_BACKGROUND, line.partition(":")[0]))


def heads_new_files(line: str) -> bool:
    return bool(re.match(_LABEL_OF.format("new"), line))


def heads_existing_files(line: str) -> bool:
    return bool(re.match(_LABEL_OF.format("existing"), line))


def introduces(line: str) -> bool:
    """Whether a line points to the list below it."""
    return bool(re.search(_INTRODUCES, line))


def may_lead_to_written(line: str) -> bool:
    """Whether the task may write the files below a line. A sentence about them must say so."""
    if rules_out(line) or is_background(line) or is_other_field(line):
        return False
    return is_label(line) or not introduces(line) or bool(re.search(_WRITES, line))
