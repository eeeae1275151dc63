#!/bin/sh
# Every hook of the plugin, and of the Gemini CLI extension. Installing either does not install
# plangate, so a new session is told once that it is missing, and the other events pass quietly.

if [ "$1" != start ] && command -v plangate > /dev/null; then
  exec plangate agent-hook
fi

cat > /dev/null  # a host may take an unread event for a failure
if [ "$1" = start ] && [ -z "$PLANGATE_ID" ] && ! command -v plangate > /dev/null; then
  said="plangate is not on PATH, so no plan is checked. To install it: uv tool install git+https://github.com/OWNER/plangate"
  # The model hears it too, since not every host shows the user a hook's message.
  printf '{"systemMessage": "%s", "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "%s"}}\n' "$said" "$said"
fi
