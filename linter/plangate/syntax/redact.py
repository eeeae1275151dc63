"""Hides credentials in text that is about to be shown or stored."""

import json
import os
import re
from functools import cache
from urllib.parse import quote_plus

MASK = "***"
# A masked value never includes what closes the JSON or XML around it, as in `password=x]]>`.
_CLOSING = r"""(?x: \]\]> | --> | </[\w:-]++>
    | ["'] (?: [\ ,:}\]]++ (?: ["{\[] | (?:-?\d[\d.e+-]*+|true|false|null) [,}\]\r\n] )  # in JSON
             | [\ ,:}\]]*+ (?:[\r\n]|$)
             | \ ?[/?]?> | \ [\w:-]++=["'] ) )"""
_QUOTE = rf"""(?!\\?{_CLOSING})(?:\\?["']|&quot;)"""
_LETTER = rf"(?!{_CLOSING})(?:\\\S|[^\s&])"
_TOKENS = (
    r"(?<![\w-])(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[^\W_]{30})|pypi-Ag|xox[a-z]-)[\w.-]{16,}",
    r"(?<![\w-])(?:sk-|[sr]k_live_|AIza|eyJ)[\w.-]{20,}",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
)
_IN_URL = r"""(?:\\/|[^\s"'`<>|\\])"""
_URL_LOGIN = rf"""(?x) (?: (?<=://) | (?<=:\\/\\/) ) (?<!file://)  # postgres://ada:p@ss/word@db
    [\w.~%!$*+=@-]*+ :
    (?! (?:\d{{1,5}}|\$?\{{\w+\}}|\$[A-Z_]*PORT) [/?&\#,;)\]\\] )  # a port: localhost:5173/@vite
    (?: {_IN_URL}{{1,200}}? (?=@ (?:localhost|[\w-]++[.:][\w.:-]++) (?!@) )  # up to a sure host,
      | {_IN_URL}{{1,200}} (?=@) )                                           # or to the last @"""
# A key's lines may each be a string or an element of their own, with other data between them.
_KEY_BLOCK = r"(?s)PRIVATE KEY-----(?:(?!-----BEGIN|PRIVATE KEY-----).)*?-----END "
_ESCAPE_OR_KEY_LINE = r"(\\u[0-9a-fA-F]{4}|\\.)|[A-Za-z0-9+/]{40,}=*"
_SHAPES = (
    r"""(?x) -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY
        (?: (?:(?!-----BEGIN)[^"<])*? -----END\ [A-Z ]{0,40}-----
          | -* (?: [^"<]{0,120}? [A-Za-z0-9+/=]{30,} )* )  # the lines of one that is cut short""",
    *_TOKENS,
    _URL_LOGIN,
    r'(?<=://)[^\s/@"]++(?=@)',
)
# These never match a quotation mark, a tag or a word of the text around them.
_VALUES = (
    r"""(?x) (?<=PRIVATE\ KEY-----)  # its lines, also with line ends as JSON and XML write them
        (?: (?:\s|\\+[nr]|&\#1[03];)+ (?:[A-Za-z0-9+/=]{16,} | [A-Za-z0-9+/]*=+) )+""",
    *(rf"(?<![+/]){token}" for token in _TOKENS),  # not in the middle of an image in base64
    _URL_LOGIN,
)
_LABELLED_VALUE = r"""(?xi)  # "access_token": "9f8e7d6c5b4a", but not `Refresh token: step-02.json`
    ( (?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key) \\?["']? \ ?[:=]\ ? (?:\\?["'])?
    | \b (?:bearer|basic) \  | authorization \\?["']? :\ ? (?:\\?["'])? (?:\w+\ )? )
    (?= [\w.+/~-]*\d ) (?= [\w.+/~-]*[a-z] ) (?! [\w./-]* \.[a-z]{2,4}\b | step-\d )
    [\w.+/~-]{12,} =*"""
# Whatever its shape, what follows one of these is a secret. Quotation marks and tags stay.
_PASSWORD = (
    r"(?:(?:new|old|current|confirm|db|user|admin|root)[_-]?)?pass(?:wor|w)d(?:[_-]?confirm\w{0,5})?"
    r"|(?:client_)?secret|passphrase|passcode"
)
# A number in JSON, also where that JSON is inside a string. Its mask must be a string.
_NUMBER = r"-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?"
_KEYED_NUMBER = rf"""(?x)  # "pin": 1234
    (?<![\w.-]) (?P<key>[\w.-]++) (?P<quote>\\*+"|&quot;) \s*+:\s*+ (?P<number>{_NUMBER})
    (?= \s*+ (?:[,}}]|\\+[nr]|\Z) )"""
_STRING_OR_NUMBER = rf"""(?x) "(?>(?:[^"\\\n]|\\.)*)"?
    | (?P<lead> (?:^|[:,\[]) \s*+ ) (?P<number>{_NUMBER}) (?= \s*+ (?:[,}}\]]|\Z) )"""
_NAMED_VALUES = (
    # "password": "hunter2", also inside a string of JSON or XML
    rf"""(?i)("(?:{_PASSWORD})"\s?:\s?")(?:[^"\\\n]|\\.){{1,200}}(?=")""",
    rf"""(?i)((\\"|&quot;)(?:{_PASSWORD})\2\s?:\s?\2)(?:(?!\2|{_CLOSING})[^"\\\n]){{1,200}}""",
    # A header or a cookie as browsers record it: {"name": "Cookie", "value": "sid=1"}
    r"""(?xi) ( "name"\s?:\s? "(?=[^"\n]{0,60}(?:cookie|sess|sid\b|token|auth|key|secret|passw))
                [\w.-]++" ,\s{0,40} "value"\s?:\s?" ) (?>(?:[^"\\\n]|\\.){8,})""",
    # password=hunter2, --password hunter2, <password>hunter2, curl -u ada:hunter2
    rf"""(?xi) ( pass(?:wor|w)d=(?:{_QUOTE})? | --password\ (?!-) | <password>(?:<!\[CDATA\[)?
               | \bcurl\ [^\n]{{0,200}}?(?<=\ )(?:-u|--user)\ ["']?[\w.@-]++: )
        (?: (?!{_CLOSING}) [^\s"'<>&,|\\`)] )+""",
    # In a sentence, only a word with both a letter and a digit: **Password:** hunter2
    r"""(?xi) ( \bpassword (?:\ is|\ was)? [:*]{0,3} \ [`"'*]{0,2} )
        (?= [a-z][\w!@#$%^+-]*\d ) (?! [\w./-]* \.[a-z]{2,4}\b | step-\d ) [\w!@#$%^+-]{6,}""",
)
_COOKIES = rf"""(?xi)  # "set-cookie": ["sid=9f8e7d6c; Path=/"]
    \bcookie \\?["']? :\ ? (?:\[\s{{0,40}})? (?:{_QUOTE})? (?: (?!{_CLOSING}) [^\n"'<>|\\`] )+"""
# Cookies of any name, as browsers list them: "cookies": [{"name": "shop", "value": "9f8e7d6c"}]
_COOKIE_LIST = r'"cookies"\s?:\s?\[(?>(?:[^"\[\]]|"(?:[^"\\\n]|\\.)*")*)'
_LISTED_COOKIE = r'("value"\s?:\s?")(?>(?:[^"\\\n]|\\.){8,})'
_COOKIE = r"(?i)(?<![\w.-])(?!domain=|path=|expires=)([\w.-]++=)[^\s;,)]{8,}"
# For logs. What follows the label is hidden, and the label and any quotation marks stay.
_LABEL = r"""(?: secret | token | passw(?:or)?d | (?:api|access|private|secret)[_-]?key | [?&]sig )
    (?: ["']?\ ?=\ ?+(?!=) | ["']?:\  | ":(?=") )"""
_LABELS = (
    rf"""(?xi)  # Authorization: Token abc
        ( authorization ["']? :\ *+ (?:{_QUOTE})? (?:\w++\ )? | \bbearer\ (?=\S{{16}}) )
        (?! (?:null|true|false)\b | [\[{{] (?:["\s\]}}\[{{\d-]|null|true|false) )
        (?: (?!\\?["']) {_LETTER} )+""",
    rf"""(?xi)  # token: "a b"
        ( {_LABEL} (?!{_CLOSING}) ((\\)?["']) )
        (?: (?!\2) (?(3)(?!")) (?:\\.|[^\\\n]) ){{1,200}} (?=\2)""",
    rf"""(?xi)  # token=abc, but not "token": null
        ( {_LABEL} (?>(?:{_QUOTE})?) ) (?! (?<=":\ ) (?:null|true|false|[\[{{]) | \*\*\*\\?["'] )
        (?:{_LETTER})+""",
)
# A `key=number` that is a secret. A short number is a count: `"users_with_password": 1500`
_SECRET_KEY = rf"""(?ix) (?:{_PASSWORD})=
    | .* (?: (?:passw(?:or)?d|secret) = -?\d{{6}} | (?:token|api[_-]?key) = -?\d{{8}} )"""
_SECRET_KEY_IN_LOG = rf"""(?ix) (?:{_PASSWORD})=
    | .* (?: secret | token | passw(?:or)?d | (?:api|access|private|secret)[_-]?key
           | authorization ) ="""
_SECRET_NAME = r"(?i)(?:token|secret|passw(?:or)?d|passphrase|credentials?|_key|apikey|_pat|_pass)$"


def redact(text: str, token: str = "") -> str:
    """Masks what looks like a credential, `token`, and the secrets in our environment."""
    secrets = [token, *_own_secrets()] if token else _own_secrets()
    text = _without(secrets, _without_key_lines(text), _SECRET_KEY_IN_LOG)
    for shape in _SHAPES:
        text = re.sub(shape, MASK, text)
    for label in _LABELS:
        text = re.sub(label, rf"\1{MASK}", text)
    return _without_named_values(text)


def redact_values(text: str, public: str = "") -> str:
    """Masks only sure secrets, so that a report, JSON or XML can still be parsed afterwards.

    A value that occurs in `public` is no secret: a test database's password may be "postgres".
    """
    secrets = [secret for secret in _own_secrets() if secret.lower() not in public.lower()]
    text = _without(secrets, text, _SECRET_KEY)
    for shape in _VALUES:
        text = re.sub(shape, MASK, text)
    text = _without_key_lines(text)
    return _without_named_values(re.sub(_LABELLED_VALUE, rf"\1{MASK}", text))


def _without_key_lines(text: str) -> str:
    def masked(block: re.Match[str]) -> str:
        return re.sub(_ESCAPE_OR_KEY_LINE, lambda found: found[1] or MASK, block[0])

    return re.sub(_KEY_BLOCK, masked, text) if "PRIVATE KEY" in text else text


def _without(secrets: list[str], text: str, secret_key: str) -> str:
    """Masks these secrets, and each number in JSON whose `key=number` matches `secret_key`."""
    secrets = [secret for secret in secrets if secret in text]
    numeric = [secret for secret in secrets if re.fullmatch(r"[\d.-]+", secret)]

    def after_key(found: re.Match[str]) -> str:
        key, quote, number = found.groups()
        if re.match(secret_key, f"{key}={number}") or any(each in number for each in numeric):
            return found[0].removesuffix(number) + quote + MASK + quote
        return found[0]

    def outside_strings(found: re.Match[str]) -> str:
        if found["number"] and any(each in found["number"] for each in numeric):
            return f'{found["lead"]}"{MASK}"'
        return found[0]

    if '"' in text or "&quot;" in text:
        text = re.sub(_KEYED_NUMBER, after_key, text)
    if numeric:
        text = re.sub(_STRING_OR_NUMBER, outside_strings, text)
    for secret in secrets:
        text = text.replace(secret, MASK)
    return text


def _without_named_values(text: str) -> str:
    if not re.search(r"(?i)pass[wpc]|secret|cookie|curl|\"value\"", text):  # spares compiling
        return text
    for named in _NAMED_VALUES:
        text = re.sub(named, rf"\1{MASK}", text)
    text = re.sub(_COOKIE_LIST, lambda each: re.sub(_LISTED_COOKIE, rf"\1{MASK}", each[0]), text)
    return re.sub(_COOKIES, lambda header: re.sub(_COOKIE, rf"\1{MASK}", header[0]), text)


@cache
def _own_secrets() -> list[str]:
    """The secrets in our environment, longest first, since one may contain another."""
    named = [value for name, value in os.environ.items() if re.search(_SECRET_NAME, name)]
    # A short value is a switch or a word. Masking the value "password" would hide others' labels.
    secrets = [value for value in named if len(value) >= 8 and not re.match(_SECRET_NAME, value)]
    forms = {form for value in secrets for form in _forms(value)}
    return sorted(forms, key=len, reverse=True)


def _forms(value: str) -> set[str]:
    """A value as it is, and as JSON, a form and XML write it."""
    xml = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    in_json = json.dumps(value)[1:-1]
    in_url = quote_plus(value, errors="replace")
    return {value, in_json, in_json.replace("/", "\\/"), in_url, xml, xml.replace('"', "&quot;")}
