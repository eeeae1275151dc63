"""The part of GitHub's expression language that our action and workflows use."""

import json
import re

_TOKEN = r"'[^']*'|&&|\|\||!=|!|[A-Za-z][\w.-]*\(?|\[(\d+)\]"
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!="}


class Items(list):
    def __bool__(self) -> bool:
        return True

    def item(self, index):
        return self[index] if index < len(self) else None


def evaluate(expression: str, context: dict):
    def python(token: re.Match) -> str:
        word = token[0]
        if token[1]:
            return f".item({token[1]})"
        if word[0] == "'" or word[-1] == "(":
            return word
        return _OPERATORS.get(word) or f"lookup({word!r})"

    functions = {
        "lookup": lambda name: context.get(name, ""),
        "fromJSON": lambda text: Items(json.loads(text)),
        "contains": lambda items, item: item.lower() in map(str.lower, items),
        "cancelled": lambda: False,
    }
    return eval(re.sub(_TOKEN, python, expression).strip(), functions)


def expand(value, context: dict) -> str:
    def spelled(each) -> str:
        return each if isinstance(each, str) else json.dumps(each)

    return re.sub(r"\$\{\{(.*?)\}\}", lambda m: spelled(evaluate(m[1], context)), spelled(value))


def holds(condition: str | None, context: dict, succeeded: bool) -> bool:
    """With no status function in it, a condition also asks that nothing has failed."""
    if not succeeded and "cancelled()" not in (condition or ""):
        return False
    return not condition or bool(evaluate(re.sub(r"^\$\{\{|\}\}$", "", condition), context))
