"""The project that a plan belongs to: its files, its tree, git and the configuration."""

import os
import sys

if sys.platform == "win32":
    # Or Windows would start a git.exe in the working folder, which may be a stranger's repository.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
