"""What the app's server was started with, and the secret of the link that leads to it."""

import json
import os
import secrets
from collections.abc import Iterable

#: The paths given on the command line, as JSON. A browser has no way to name a path.
PATHS = "MFD_EXPLORER_PATHS"
#: How the command line asks for them to be read, as a view's "reading".
READING = "MFD_EXPLORER_READING"
#: Under `explore`: the file in which the notebook looks for the selection, and the link's secret.
SELECTION_FILE, SECRET = "MFD_EXPLORER_SELECTION", "MFD_EXPLORER_SECRET"
#: Where uploads and work are kept, and how many MiB of them. 0 keeps nothing.
KEEP_DIR, KEEP_MB = "MFD_KEEP_DIR", "MFD_KEEP_MB"
#: The link's parameter that holds the secret, and the cookie that tells one browser from another.
TOKEN, BROWSER_COOKIE = "token", "mfd_explorer"

#: It is new at every start, so a link in an old log or notebook opens nothing.
secret = os.environ.pop(SECRET, "") or secrets.token_urlsafe(24)
#: Whether the server listens on localhost, so that whoever has the link is the user who runs it.
personal = False


def launch_paths() -> list[str]:
    return json.loads(os.environ.get(PATHS, "[]"))


def launch_reading() -> str:
    return os.environ.get(READING, "")


def holds_secret(texts: Iterable[str]) -> bool:
    return any(text.isascii() and secrets.compare_digest(text, secret) for text in texts)
