"""A small GitHub on the loopback address, at an Enterprise-style path."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.handoff import replies

REPO = "/api/v3/repos/acme/shop/"
PAGE = 2  # so that nearly every list is paged


class Exchange(NamedTuple):
    method: str
    path: str
    query: dict
    body: object
    authorization: str | None
    status: int
    reply: object
    scripted: bool


class Server(HTTPServer):
    """`script` maps the end of a path to replies that are given first, one a request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen: list[Exchange] = []
        self.script: dict[str, list[tuple]] = {}
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Storage(Server):
    """Another origin, like the one that holds logs."""

    log = b""

    def answer(self, method, path, query, body):
        return 200, self.log, {}


class GitHub(Server):
    def __init__(self, storage: Storage):
        super().__init__()
        self.storage = storage
        self.polls: list[list[dict]] = [[]]  # the runs at each poll; the last state stays
        self.runs, self.jobs, self.issues, self.comments = [], [], [], []
        self.commits: dict[str, str] = {}

    def writes(self) -> list[str]:
        return [each.method for each in self.seen if each.method != "GET"]

    def answer(self, method, path, query, body):
        match method, *path.removeprefix(REPO).split("/"):
            case "GET", "actions", "runs":
                if "page" not in query and self.polls:
                    self.runs = self.polls.pop(0)
                runs = [run for run in self.runs if run["head_sha"] == query["head_sha"]]
                return self._page(runs, path, query, "workflow_runs")
            case "GET", "actions", "runs", run, "jobs":
                jobs = [job for job in self.jobs if job["run_id"] == int(run)]
                return self._page(jobs, path, query, "jobs")
            case "GET", "actions", "jobs", job, "logs":
                return 302, b"", {"Location": f"{self.storage.url}/{job}.txt?sig=abc"}
            case "GET", "commits", ref:
                for sha in (sha for sha in self.commits if sha.startswith(ref)):
                    return 200, replies.commit(sha, self.commits[sha]), {}
                return 422, {"message": "No such commit", "documentation_url": replies.WEB}, {}
            case "GET", "issues":
                issues = [each for each in self.issues if each["state"] == query["state"]]
                return self._page(issues, path, query)
            case "POST", "issues":
                self.issues.append(replies.issue(100 + len(self.issues), **body))
                return 201, self.issues[-1], {}
            case "PATCH", "issues", number:
                return _edit(self.issues, "number", number, body)
            case "GET", "issues", number, "comments":
                on = [each for each in self.comments if each["issue_url"].endswith(f"/{number}")]
                return self._page(on, path, query)
            case "POST", "issues", number, "comments":
                self.comments.append(replies.comment(len(self.comments) + 1, int(number), **body))
                return 201, self.comments[-1], {}
            case "PATCH", "issues", "comments", number:
                return _edit(self.comments, "id", number, body)
        return 404, {"message": "Not Found"}, {}

    def _page(self, items, path, query, key=""):
        page = int(query.get("page", 1))
        part = items[(page - 1) * PAGE : page * PAGE]
        link = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        headers = {"Link": link} if items[page * PAGE :] else {}
        return 200, {"total_count": len(items), key: part} if key else part, headers


def _edit(items, key, number, body):
    (item,) = (each for each in items if each[key] == int(number))
    item.update(body)
    return 200, item, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        request = self.command, url.path, dict(parse_qsl(url.query)), body
        script = [v for end, v in self.server.script.items() if v and url.path.endswith(end)]
        status, reply, headers = script[0].pop(0) if script else self.server.answer(*request)
        token = self.headers["Authorization"]
        self.server.seen.append(Exchange(*request, token, status, reply, bool(script)))
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass
