"""What is known of the conversation that a stop belongs to: from its transcript, and our notes."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from plangate.core.model import digest

_MOST_REPORTS = 5  # before the agent is let go
_OPENING = 200  # lines of a transcript, among which is its earliest entry
_LET_GO = "-"  # in the notes, it marks where the count of reports starts again
# In a transcript: `{"type": "tool_use", "name": "Write", "input": {"file_path": …`
_EDIT = re.compile(rb'"name": ?"(?:Write|Edit|MultiEdit|apply_patch)"')


class Conversation:
    """That of the agent or the subagent which is stopping."""

    def __init__(self, event: Mapping[str, Any]) -> None:
        self._event = event
        self._is_subagent = event["hook_event_name"] == "SubagentStop"
        key = "agent_transcript_path" if self._is_subagent else "transcript_path"
        self._transcript = os.path.expanduser(event.get(key) or "")

    def start_time(self) -> float | None:
        """In seconds since the epoch. Claude Code does not write its first entries in order."""
        from datetime import datetime  # only a stop needs it

        times = []
        for line in islice(self._lines(), _OPENING):
            found = re.search(rb'"timestamp": ?"([^"]{20,40})"', line)
            if found:
                with suppress(ValueError):
                    times.append(datetime.fromisoformat(found[1].decode()).timestamp())
        return min(times, default=None)

    def answers_for(self, plan_path: str) -> bool:
        """Whether it is to mend this plan. A subagent is if it is a planner, or has edited it."""
        kind = self._event.get("agent_type") or ""
        if not self._is_subagent or re.search("(?i)architect|planner", kind):
            return True
        edits = (line.replace(b"\\\\", b"/") for line in self._lines() if _EDIT.search(line))
        return any(plan_path.encode() in line for line in edits)

    def admit(self, stamp: str) -> bool:
        """Whether the report with this stamp may be told. If so, it is noted as told.

        `stop_hook_active` alone cannot end a loop. It is set after a refusal by any hook, and
        Gemini CLI drops it once the agent uses a tool. So the reports are counted.
        """
        is_sent_back = bool(self._event.get("stop_hook_active"))
        if not (self._event.get("session_id") or self._transcript):
            return not is_sent_back
        from plangate.runner.trees.snapshot import state_folder  # only a BLOCKED plan needs it

        folder = f"{state_folder()}/told"
        name = digest([self._event.get("session_id"), self._transcript])
        try:
            os.makedirs(folder, exist_ok=True)
            with open(f"{folder}/{name}", "a+", encoding="ascii", errors="replace") as notes:
                notes.seek(0)
                told = notes.read()
                if stamp in told:
                    return False
                if len(told.rpartition(_LET_GO)[2].split()) >= _MOST_REPORTS:
                    if not is_sent_back:
                        notes.write(f"{_LET_GO}\n")
                    return False
                notes.write(f"{stamp}\n")
        except OSError:
            return not is_sent_back
        return True

    def _lines(self) -> Iterator[bytes]:
        """The transcript's lines, if there is one."""
        if os.path.isfile(self._transcript):
            with suppress(OSError), open(self._transcript, "rb") as file:
                yield from file
