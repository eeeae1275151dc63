"""GitHub's REST API. The token is sent to the API's own origin and nowhere else."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from email.message import Message
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from plangate import __version__
from plangate.diagnostic import UserError
from plangate.syntax.redact import redact
from plangate.syntax.text import quote

Json = dict[str, Any]

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TIMEOUT = 20
_MAX_REDIRECTS = 5
_MAX_PAGES = 100
_CHUNK = 8 << 20
_LOG_BYTES = 2_000_000
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": f"plangate/{__version__}",
    "X-GitHub-Api-Version": "2022-11-28",
}
_HELP = {
    401: "set GITHUB_TOKEN to a valid token for this host, or run `gh auth login`",
    403: "the token needs to read Actions and contents and, for --post, to write issues",
    404: "check --repo and --issue; a private repository needs a token that can see it",
    410: "the issue was deleted, or the repository has issues turned off",
}


class ApiError(UserError):
    """A request to GitHub failed. `status` is None if no answer came."""

    def __init__(self, message: str, help: str = "", status: int | None = None) -> None:
        super().__init__(message, help)
        self.status = status


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class Api:
    def __init__(self, address: str, repo: str) -> None:
        self._origin = _checked_origin(address)
        self.repo = repo
        self._base = f"{address.rstrip('/')}/repos/{repo}/"
        self.token = _token(urlsplit(address).netloc.lower())

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        value: Json = self._json(self._fetch(method, self._base + path, body), dict)
        return value

    def each(self, path: str, key: str = "", **query: str) -> Iterator[Json]:
        """The items of every page. `key` names the list, if the reply wraps it in an object."""
        url = f"{self._base}{path}?{urlencode(query | {'per_page': 100})}"
        for _ in range(_MAX_PAGES):
            reply = self._fetch("GET", url)
            yield from self._json(reply, list, key)
            link = re.search(r'<([^<>]*)>; *rel="next"', reply.headers.get("Link", ""))
            if not link:
                return
            url = _joined(url, link[1])
        raise ApiError(f"GitHub's list of {path} has more than {_MAX_PAGES} pages", status=200)

    def download(self, path: str) -> str:
        """The end of a log, which GitHub keeps on another host."""
        reply = self._fetch("GET", self._base + path, allow_other_host=True)
        return reply.body[-_LOG_BYTES:].decode("utf-8-sig", "replace")

    def _fetch(
        self, method: str, url: str, body: Json | None = None, allow_other_host: bool = False
    ) -> Reply:
        for _ in range(_MAX_REDIRECTS):
            reply = self._send(method, url, body, allow_other_host)
            if 200 <= reply.status < 300:
                return reply
            if reply.status >= 400 or "Location" not in reply.headers:
                raise self._refusal(f"{method} {urlsplit(url).path}", reply)
            url = _joined(url, reply.headers["Location"])
        raise ApiError(f"GitHub redirected {_MAX_REDIRECTS} times in a row", status=reply.status)

    def _send(self, method: str, url: str, body: Json | None, allow_other_host: bool) -> Reply:
        try:
            scheme, host, port = origin = _origin(url)
            is_api = origin == self._origin
            if not (is_api or (allow_other_host and scheme in ("https", self._origin[0]))):
                message = f"GitHub's reply leads to {scheme}://{host}:{port}, which is not followed"
                raise ApiError(self._redact(message), "check GITHUB_API_URL", 300)
            headers = _HEADERS if is_api else {"User-Agent": _HEADERS["User-Agent"]}
            if is_api and self.token:
                headers = headers | {"Authorization": f"Bearer {self.token}"}
            data = None if body is None else json.dumps(body).encode()
            return _exchange(Request(url, data, headers, method=method))
        except (OSError, HTTPException, ValueError) as error:
            message = f"GitHub cannot be reached: {getattr(error, 'reason', error)}"
            raise ApiError(self._redact(message), "check the network and GITHUB_API_URL") from None

    def _json(self, reply: Reply, kind: type, key: str = "") -> Any:
        try:
            value = json.loads(reply.body)[key] if key else json.loads(reply.body)
            if isinstance(value, kind):
                return value
        except (ValueError, LookupError, TypeError):
            pass
        help = "check GITHUB_API_URL; on Enterprise Server it ends in /api/v3"
        raise ApiError("the reply is not that of GitHub's REST API", help, reply.status)

    def _refusal(self, request: str, reply: Reply) -> ApiError:
        try:
            said = str(self._json(reply, dict).get("message", ""))
        except ApiError:
            said = ""
        help = _HELP.get(reply.status, "try again later" if reply.status >= 500 else "")
        if reply.status == 429 or (reply.status == 403 and _is_rate_limited(reply, said)):
            advice = "raise --interval" if self.token else "set GITHUB_TOKEN for a higher limit"
            help = f"the rate limit is used up; try again later, or {advice}"
        detail = f": {quote(self._redact(said), 200)}" if said else ""
        message = f"GitHub answered {reply.status} to {self._redact(request)}{detail}"
        return ApiError(message, help, reply.status)

    def _redact(self, text: str) -> str:
        return redact(text, self.token)


def output_of(*command: str) -> str:
    """What a program prints, or nothing if it is absent or fails."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout)


def _exchange(request: Request) -> Reply:
    """Sends one request, and follows no redirect: urllib's own would carry the token along."""
    opener = OpenerDirector()
    direct = urlsplit(request.full_url).hostname in _LOOPBACK
    for handler in (ProxyHandler({} if direct else None), HTTPHandler(), HTTPSHandler()):
        opener.add_handler(handler)
    with opener.open(request, timeout=_TIMEOUT) as response:
        body = b""
        while chunk := response.read(_CHUNK):
            body = body[-_CHUNK:] + chunk  # of a huge log, the end is what matters
        return Reply(response.status, response.headers, body)


def _is_rate_limited(reply: Reply, said: str) -> bool:
    spent = reply.headers.get("X-RateLimit-Remaining") == "0"
    return spent or "Retry-After" in reply.headers or "rate limit" in said.lower()


def _joined(url: str, link: str) -> str:
    try:
        return urljoin(url, link)
    except ValueError:
        raise ApiError("GitHub's reply holds a malformed address", status=300) from None


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (80 if parts.scheme == "http" else 443)


def _checked_origin(address: str) -> tuple[str, str, int]:
    try:
        scheme, host, _ = origin = _origin(address)
        safe = scheme == "https" or (scheme == "http" and host in _LOOPBACK)
        if safe and host and not set("@?#").intersection(address):
            return origin
    except ValueError:
        pass
    help = "write it as https://HOST/api/v3; http is accepted for this machine only"
    raise UserError("GITHUB_API_URL is not a plain https address", help)


def _token(api_host: str) -> str:
    given = (os.environ.get(name, "").strip() for name in ("GITHUB_TOKEN", "GH_TOKEN"))
    # Without --hostname, gh gives its default host's token, whichever host is about to get it.
    host = re.sub(r"^api\.(?=github\.com$|[^.]+\.ghe\.com$)", "", api_host)
    token = next(filter(None, given), "") or output_of("gh", "auth", "token", "--hostname", host)
    token = token.strip()
    if not re.fullmatch(r"[!-~]*", token):
        help = "check GITHUB_TOKEN and GH_TOKEN"
        raise UserError("the token holds a space, a line break or a non-ASCII character", help)
    return token
