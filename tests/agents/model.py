"""A scripted stand-in for the three agents' models: `python model.py SCRIPT LOG COMMAND…`.

It serves on loopback while the command runs. SCRIPT is a JSON list of the model's turns, each one
`{"say": text}`, `{"run": shell}`, `{"write": path, "text": text}` or `{"delegate": description}`.
Every request for a turn is added to LOG, which so has all that the model was told.
"""

import json
import os
import re
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from uuid import uuid4

USAGE = {"input_tokens": 1, "output_tokens": 1}


def claude(turn, request):
    def call(name, **arguments):
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": {}}
        return block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}

    if "write" in turn:
        block, delta = call("Write", file_path=turn["write"], content=turn["text"])
    elif "run" in turn:
        block, delta = call("Bash", command=turn["run"])
    elif "delegate" in turn:
        options = {"subagent_type": "general-purpose", "run_in_background": False}
        block, delta = call("Agent", description=turn["delegate"], prompt="Go on.", **options)
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn["say"]}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    ending = {"stop_reason": "end_turn" if "say" in turn else "tool_use"}
    return [
        {"type": "message_start", "message": message | {"model": request["model"], "usage": USAGE}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": USAGE},
        {"type": "message_stop"},
    ]


def codex(turn, request):
    call = {"call_id": f"call_{uuid4().hex}"}
    if "write" in turn:
        added = "".join(f"+{line}\n" for line in turn["text"].splitlines())
        patch = f"*** Begin Patch\n*** Add File: {turn['write']}\n{added}*** End Patch\n"
        item = call | {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
    elif "run" in turn:
        arguments = json.dumps({"cmd": turn["run"], "login": False, "yield_time_ms": 30_000})
        item = call | {"type": "function_call", "name": "exec_command", "arguments": arguments}
    else:
        content = [{"type": "output_text", "text": turn["say"]}]
        item = {"type": "message", "role": "assistant", "content": content}
    response = {"id": f"resp_{uuid4().hex}", "usage": USAGE | {"total_tokens": 2}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def gemini(turn, request):
    if "write" in turn:
        arguments = {"file_path": turn["write"], "content": turn["text"]}
        part = {"functionCall": {"name": "write_file", "args": arguments}}
    elif "run" in turn:
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": turn["run"]}}}
    else:
        part = {"text": turn["say"]}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


ROUTES = {r"/messages(\?|$)": claude, "/responses$": codex, ":streamGenerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        speak = next((each for route, each in ROUTES.items() if re.search(route, self.path)), None)
        if not speak:
            self.send_error(404)
            return
        turn = {"say": "Nothing more."}
        if request.get("tools"):  # the others are the agent's own asides, such as a title
            with open(self.server.log, "a") as log:
                log.write(json.dumps(request) + "\n")
            turn = next(self.server.turns, turn)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(turn, request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


def main(script, log, *command):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.turns, server.log = iter(json.loads(Path(script).read_text())), log
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    settings = Path.home() / ".codex/config.toml"
    settings.write_text(re.sub(r"http://127.0.0.1:\d+", address, settings.read_text()))
    addresses = {"ANTHROPIC_BASE_URL": address, "GOOGLE_GEMINI_BASE_URL": address}
    return subprocess.run(command, env=os.environ | addresses).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
