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
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from mfd_core.errors import InputError
from mfd_core.io.files import Upload
from mfd_core.runtime import writing
from mfd_core.session import environment

DEFAULT_MB = 2048
#: Seconds without a change, after which no other server can still be writing a file.
ABANDONED = 600
RECORD, VERSION = "entry.json", 2
_ID = re.compile(r"[0-9a-f]{32}")
_storing = threading.Lock()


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
    #: What Undo goes back to: see `History`.
    earlier: list[dict[str, str]] = field(default_factory=list)
    #: The names of its files: the uploads that `page` took, or for a dataset a workspace, the
    #: `sources` that it was read from, and the tables that were joined later.
    files: list[str] = field(default_factory=list)
    page: str = ""
    #: For work on the files that the app was started on, their paths.
    paths: list[str] = field(default_factory=list)
    #: For a dataset, what tells its files, or else its graphs, from others.
    digest: str = ""
    sources: int = 0
    #: How the files were read, and the names of those that could not be.
    reading: str = ""
    left_out: list[str] = field(default_factory=list)
    #: If version 1 made it: its "launched" then, and the "reading" and "launched" for it now.
    former: list[str] = field(default_factory=list)
    used: float = field(default=0.0, compare=False)
    #: An earlier one's view is brought up to date once its graphs are open.
    version: int = VERSION


class Shelf:
    """One browser's entries, or with `of_all` those of every browser. Only `forget` deletes one.

    `browser` is the secret in its cookie, which is itself never written down.
    """

    def __init__(self, browser: str, of_all: bool = False) -> None:
        self._folder = root() / hashlib.sha256(browser.encode()).hexdigest()[:32]
        self._browsers = "*" if of_all else self._folder.name
        self._held: dict[str, tuple[Entry, Sequence[Upload]]] = {}
        #: For an entry that should have been kept on disk, why it was not.
        self.failures: dict[str, str] = {}
        if most_bytes():
            _sweep()

    def entries(self) -> list[Entry]:
        """The latest first."""
        records = root().glob(f"{self._browsers}/*/{RECORD}")
        ids = {*self._held, *(record.parent.name for record in records)}
        return sorted(filter(None, map(self.get, ids)), key=lambda entry: -entry.used)

    def get(self, id: str) -> Entry | None:
        if id in self._held:
            return self._held[id][0]
        if not is_id(id) or not most_bytes():
            return None
        try:
            stored = json.loads((self._home(id) / RECORD).read_bytes())
            known = {each.name for each in dataclasses.fields(Entry)}
            return Entry(**{name: stored[name] for name in known if name in stored})
        except (OSError, ValueError, TypeError):
            return None

    def add(self, entry: Entry, files: Sequence[Upload] = ()) -> None:
        """Keep an entry, in place of any with its id. If it does not fit, it is held in memory."""
        entry = dataclasses.replace(entry, files=[file.name for file in files], used=time.time())
        self._held[entry.id] = entry, files
        if most_bytes():
            with self._trying(entry.id):
                self._store(entry, [file.data for file in files])
                del self._held[entry.id]

    def retry(self) -> None:
        """Keep what is held in memory, now that there may be room."""
        for entry, files in list(self._held.values()):
            self.add(entry, files)

    def copy(self, entry: Entry) -> Entry | None:
        """Another entry that shares this one's files on disk, or None if none can be made."""
        twin = dataclasses.replace(entry, id=new_id(), used=time.time())
        if not self.on_disk(entry):
            self.add(twin, self.files(entry))
            return twin
        with self._trying(entry.id):
            self._store(twin, self._paths(entry))
            return twin
        return None

    def renew(self, entry: Entry, first: bytes) -> None:
        """Update an entry, with new contents for its first file."""
        if not self.on_disk(entry):
            self.add(entry, [Upload(entry.files[0], first), *self.files(entry, slice(1, None))])
            return
        with self._trying(entry.id):
            self._store(entry, [first, *self._paths(entry)[1:]])

    def update(self, entry: Entry) -> None:
        entry = dataclasses.replace(entry, used=time.time())
        if entry.id in self._held:
            self._held[entry.id] = entry, self._held[entry.id][1]
            return
        with self._trying(entry.id):
            writing.write(self._home(entry.id) / RECORD, _record(entry), 0o600)

    def forget(self, id: str) -> None:
        if is_id(id) and most_bytes() and os.path.isdir(home := self._home(id)):
            try:
                (home / RECORD).unlink(missing_ok=True)  # If this fails, the entry stays whole.
                shutil.rmtree(home)
            except OSError as error:
                raise InputError(f"{home} cannot be deleted ({error.strerror}).") from None
        self._held.pop(id, None)
        self.failures.pop(id, None)

    def on_disk(self, entry: Entry) -> bool:
        return entry.id not in self._held

    def size(self, entry: Entry) -> int:
        return _bytes_in([self._home(entry.id)])

    def files(self, entry: Entry, which: slice = slice(None)) -> list[Upload]:
        if not self.on_disk(entry):
            return list(self._held[entry.id][1][which])
        try:
            contents = [path.read_bytes() for path in self._paths(entry)[which]]
        except OSError as error:
            raise InputError(f"{entry.title} cannot be read again ({error.strerror}).") from None
        return list(map(Upload, entry.files[which], contents))

    def paths(self, entry: Entry) -> list[str]:
        """Where a script finds the files. Those that are not kept must lie in its own folder."""
        return list(map(str, self._paths(entry))) if self.on_disk(entry) else entry.files

    def _paths(self, entry: Entry) -> list[Path]:
        """A folder for each file lets it keep its name, from which a graph may take its own."""
        names = (re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.*$', "_", name) for name in entry.files)
        short = (name.encode()[-250:].decode(errors="ignore") for name in names)
        home = self._home(entry.id)
        return [home / str(i) / name for i, name in enumerate(short)]

    def _home(self, id: str) -> Path:
        return next(root().glob(f"{self._browsers}/{id}"), self._folder / id)

    @contextlib.contextmanager
    def _trying(self, id: str) -> Iterator[None]:
        self.failures.pop(id, None)
        try:
            yield
        except (InputError, OSError) as error:
            self.failures[id] = str(error)

    def _store(self, entry: Entry, contents: Sequence[bytes | Path]) -> None:
        """A file that is given by its path is linked to, where the file system has links."""
        home, paths, record = self._home(entry.id), self._paths(entry), _record(entry)
        with _storing, contextlib.ExitStack() as undo:
            staying = {x for x, content in zip(paths, contents, strict=True) if x == content}
            size = sum(len(x) for x in contents if isinstance(x, bytes))
            _check_room(len(record) + size + sum(x.stat().st_size for x in staying), home)
            if not os.path.exists(home):
                undo.callback(shutil.rmtree, home, ignore_errors=True)
            root().parent.mkdir(parents=True, exist_ok=True)
            for folder in root(), home.parent, home, *(path.parent for path in paths):
                folder.mkdir(0o700, exist_ok=True)
            for path, content in zip(paths, contents, strict=True):
                if path in staying:
                    continue
                if isinstance(content, Path):
                    with contextlib.suppress(OSError):
                        os.link(content, path)
                        continue
                    content = content.read_bytes()
                    _check_room(len(content), home)
                writing.write(path, content, 0o600)
            writing.write(home / RECORD, record, 0o600)
            undo.pop_all()
            for replaced in set(home.glob("*/*")) - set(paths):
                replaced.unlink()


def in_words(size: int) -> str:
    return (
        f"{size / 2**20:,.{0 if size >= 10 * 2**20 else 1}f} MiB"
        if size >= 2**20
        else f"{size / 2**10:,.0f} KiB"
    )


def _record(entry: Entry) -> bytes:
    return json.dumps(vars(entry)).encode()


def _bytes_in(folders: Iterable[Path]) -> int:
    """A file with several links counts once."""
    sizes = {}
    for path in (path for folder in folders for path in folder.rglob("*")):
        with contextlib.suppress(OSError):  # Another server may be deleting it.
            sizes[path.stat().st_ino or path] = path.stat().st_size * path.is_file()
    return sum(sizes.values())


def _check_room(size: int, home: Path) -> None:
    used = _bytes_in(folder for folder in root().glob("*/*") if folder != home)
    needs, most = f"It needs {in_words(size)}", f"{in_words(most_bytes())} that MFD_KEEP_MB allows"
    if size > most_bytes():
        raise InputError(f"{needs}, more than the {most}.")
    if size + used > most_bytes():
        raise InputError(
            f"Kept work is full. {needs}, and other work takes {in_words(used)} of the {most}. "
            "Nothing was deleted: forget some under Recent to make room."
        )


def _sweep() -> None:
    """Delete what a killed server had half written: drafts, and folders without a record."""
    for home in root().glob("*/*"):
        with contextlib.suppress(OSError):
            paths, whole = [home, *home.rglob("*")], (home / RECORD).exists()
            idle = time.time() - max(path.stat().st_mtime for path in paths) > ABANDONED
            if is_id(home.name) and idle and not whole:
                shutil.rmtree(home)
            for draft in home.rglob(".????????????????.part") if whole else ():
                if time.time() - draft.stat().st_mtime > ABANDONED:
                    draft.unlink()
