"""Uploads and work, kept in the user's data folder for the browser that made them.

docs/workspace.md describes the folder. What cannot or may not be written there is held in memory.
"""

import contextlib
import dataclasses
import hashlib
import json
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from mfd_core.errors import InputError
from mfd_core.io.files import Upload
from mfd_core.runtime import writing
from mfd_core.session import environment

DEFAULT_MB = 2048
#: Of a browser's entries that hold a view and no file, only the latest so many stay.
MAX_VIEWS = 20
RECORD = "entry.json"
_ID = re.compile(r"[0-9a-f]{32}")
_tidying = threading.Lock()


def new_id() -> str:
    return secrets.token_hex(16)


def is_id(text: object) -> bool:
    return isinstance(text, str) and bool(_ID.fullmatch(text))


def root() -> Path:
    usual = platformdirs.user_data_path("mfd-explorer", False)
    return Path(os.environ.get(environment.KEEP_DIR) or usual).expanduser().absolute() / "kept"


def can_write() -> bool:
    """Whether `root` can be written to, or made."""
    nearest = next((path for path in (root(), *root().parents) if os.path.exists(path)), root())
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)


def most_bytes() -> int:
    return int(float(os.environ.get(environment.KEEP_MB) or DEFAULT_MB) * 2**20)


@dataclass(frozen=True)
class Entry:
    """One row of the list of recent work."""

    id: str
    title: str
    detail: str
    view: dict[str, str]
    #: The whole view before each of its steps.
    earlier: list[dict[str, str]] = field(default_factory=list)
    #: The names of its files: a workspace for a dataset, or the uploads that `page` took.
    files: list[str] = field(default_factory=list)
    page: str = ""
    #: For work on the files that the app was started on, their paths.
    paths: list[str] = field(default_factory=list)
    #: For a dataset, what tells its graphs from others.
    digest: str = ""
    used: float = field(default=0.0, compare=False)


class Shelf:
    """One browser's entries. `browser` is its secret, which is itself never written down."""

    def __init__(self, browser: str) -> None:
        self._folder = root() / hashlib.sha256(browser.encode()).hexdigest()[:32]
        self._held: dict[str, tuple[Entry, Sequence[Upload]]] = {}
        #: For an entry that should have been kept on disk, why it was not.
        self.failures: dict[str, str] = {}

    def entries(self) -> list[Entry]:
        """The latest first."""
        ids = {*self._held, *(record.parent.name for record in self._folder.glob(f"*/{RECORD}"))}
        return sorted(filter(None, map(self.get, ids)), key=lambda entry: -entry.used)

    def get(self, id: str) -> Entry | None:
        if id in self._held:
            return self._held[id][0]
        if not is_id(id) or not most_bytes():
            return None
        try:
            stored = json.loads((self._folder / id / RECORD).read_bytes())
            known = {each.name for each in dataclasses.fields(Entry)}
            return Entry(**{name: stored[name] for name in known if name in stored})
        except (OSError, ValueError, TypeError):
            return None

    def add(self, entry: Entry, files: Sequence[Upload] = ()) -> None:
        entry = dataclasses.replace(entry, files=[file.name for file in files], used=time.time())
        self._held[entry.id] = entry, files
        if not most_bytes():
            return
        try:
            with _tidying:
                self._store(entry, files)
        except (InputError, OSError) as error:
            self.failures[entry.id] = str(error)
            shutil.rmtree(self._folder / entry.id, ignore_errors=True)
        else:
            del self._held[entry.id]
            for old in [other for other in self.entries() if not other.files][MAX_VIEWS:]:
                self.forget(old.id)

    def copy(self, entry: Entry) -> Entry:
        twin = dataclasses.replace(entry, id=new_id())
        self.add(twin, self.files(entry))
        return twin

    def update(self, entry: Entry) -> None:
        entry = dataclasses.replace(entry, used=time.time())
        if entry.id in self._held:
            self._held[entry.id] = entry, self._held[entry.id][1]
            return
        try:
            self._write_record(entry)
            self.failures.pop(entry.id, None)
        except InputError as error:
            self.failures[entry.id] = str(error)

    def forget(self, id: str) -> None:
        self._held.pop(id, None)
        if is_id(id):
            shutil.rmtree(self._folder / id, ignore_errors=True)

    def on_disk(self, entry: Entry) -> bool:
        return entry.id not in self._held

    def files(self, entry: Entry) -> list[Upload]:
        if not self.on_disk(entry):
            return list(self._held[entry.id][1])
        try:
            contents = [path.read_bytes() for path in self._paths(entry)]
        except OSError as error:
            raise InputError(f"{entry.title} cannot be read again ({error.strerror}).") from None
        return list(map(Upload, entry.files, contents))

    def paths(self, entry: Entry) -> list[str]:
        """Where a script finds the files. Those that are not kept must lie in its own folder."""
        return list(map(str, self._paths(entry))) if self.on_disk(entry) else entry.files

    def _paths(self, entry: Entry) -> list[Path]:
        """A folder for each file lets it keep its name, from which a graph may take its own."""
        names = (re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.*$', "_", name) for name in entry.files)
        short = (name.encode()[-250:].decode(errors="ignore") for name in names)
        return [self._folder / entry.id / str(i) / name for i, name in enumerate(short)]

    def _store(self, entry: Entry, files: Sequence[Upload]) -> None:
        size = sum(len(file.data) for file in files)
        if size > most_bytes():
            raise InputError(f"It is larger than the {most_bytes() / 2**20:,g} MiB that are kept.")
        root().parent.mkdir(parents=True, exist_ok=True)
        paths = self._paths(entry)
        for folder in root(), self._folder, self._folder / entry.id, *(p.parent for p in paths):
            folder.mkdir(0o700, exist_ok=True)
        for path, file in zip(paths, files, strict=True):
            writing.write(path, file.data, 0o600)
        self._write_record(entry)
        _make_room(self._folder / entry.id)

    def _write_record(self, entry: Entry) -> None:
        record = json.dumps({"version": 1, **vars(entry)}).encode()
        writing.write(self._folder / entry.id / RECORD, record, 0o600)


def _make_room(newest: Path) -> None:
    """Delete the entries of any browser that were changed longest ago, until the rest fit."""
    found = []
    for folder in root().glob("*/*"):
        with contextlib.suppress(OSError):  # Another server may be deleting it.
            size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
            found.append((folder == newest, folder.stat().st_mtime, size, folder))
    excess = sum(size for _, _, size, _ in found) - most_bytes()
    for _, _, size, folder in sorted(found)[:-1]:
        if excess > 0 and is_id(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
            excess -= size
