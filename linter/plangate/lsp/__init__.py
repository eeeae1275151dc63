"""The language server: the same check as the command line, on the text in the editor."""
