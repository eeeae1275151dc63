"""What a validator owes when its manifest asks for a bundle. This text goes into its brief."""

DEMAND = """\
Write bundle.json in your evidence directory. `plangate schema bundle` prints its schema, and
`plangate audit` checks it. A bad bundle or issue file fails the platform.

- "screens": the route or name of each screen that you audited.
- "actions": a check for every clickable control, with its "screen", its "name" and its "effect":
  none, save, delete, sync, import or reconfigure. One that passes and has an effect also needs
  "persistence": a check that the change outlived a reload, or is in the data store.
- "keyboard": a check for each of "Tab", "Shift+Tab", "Enter" and "Space".
- "dialogs": for each dialog or drawer, its "screen", its "name" and five checks: "visibility" (it
  appears and stays), "focus_trap" (focus stays inside), "backdrop" (clicks do not reach the page),
  "z_index" (nothing covers it) and "escape_close" (Esc, the close icon and Cancel act alike).
  Write [] if there are none.
- "spec_coverage": notes on which requirements you covered, and what no requirement describes.
- "completeness": complete, complete-with-blockers, partial or invalid-review. Only a bundle with
  nothing missing or blocked is complete, and only a complete one with no failure backs a PASS.

A check looks like {"result": "pass", "evidence": ["step-01-home.png"]}. Its result is one of:
- pass, with "evidence": files in your evidence directory;
- fail, or spec-gap where no requirement says what is right, with "evidence" and "issue";
- blocked or not-applicable, with a "note" that says why.

Give each failure, layering faults too, a Markdown file of its own, issues/<id>.md, and put that
path in the check's "issue". If .plangate/issues/ already has an open issue for it, name that one.
Fill in all eight fields:

- **Screen/route:** the exact URL or route
- **Control type:** button, link, icon, menu item, form field or dialog action
- **Expected intent:** what should happen
- **Actual result:** what happened
- **Repro steps:** the shortest way to see it every time
- **Evidence links:** files in your evidence directory
- **Spec link/ID:** a requirement id that the specs declare, or SPEC_GAP
- **Suggested fix path:** the likely file or module
"""
