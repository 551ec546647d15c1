"""Opening: from paths, folders, uploads and archives to a flat list of files.

Nothing is extracted under its own name. Members are read from their archive, and gzip, bzip2
and xz streams are unpacked into memory or an anonymous temporary file.
"""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from natsort import natsort_keygen, ns

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.options import Options

#: A sort key under which "g2" comes before "g10".
natural = natsort_keygen(alg=ns.IGNORECASE)
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, rb"BZh[1-9]1AY": bz2, b"\xfd7zXZ": lzma}
_DAMAGE = OSError, EOFError, ValueError, NotImplementedError
_BAD_ARCHIVE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError
_HIDDEN = re.compile(r"(^|/)(\.|__MACOSX(/|$)|~\$)|(^|/)(thumbs\.db|desktop\.ini)$", re.I)
_STRAY = re.compile(
    r"(^|_)read_?me|^(licen[cs]e|copying|citation|changelog)([._ -].*)?$"
    r"|^notes\.txt$|^meta\.(?!csv|tsv|xlsx)"
    r"|~$|\.(bak|orig|swp|md|rst|pdf|docx?|html?|png|jpe?g|gif|svg|py|ipynb|r|m|sh|bib|log|pt)$"
    r"|\.(ini|cfg|conf|toml|ya?ml)$",
    re.I,
)


@dataclass(frozen=True)
class Upload:
    """A file held in memory.

    Parameters:
        name: The file's name. It is only ever shown, never opened.
        data: Its bytes.

    Returns:
        A source for `read_graphs` and `read_table`.

    Example:
        >>> mfd.read_graphs(mfd.Upload("edges.csv", b"a,b\\nb,c")).n_edges.tolist()
        [2]
    """

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, eq=False)
class File:
    """One file, wherever it lies. `name` is its path from the source, joined by "/"."""

    name: str
    size: int
    opener: Callable[[], Any]
    #: The folders that hold it, below the source.
    folders: tuple[str, ...] = ()
    #: Whether it was found in a folder or archive, rather than named by the user.
    found: bool = False

    @property
    def basename(self) -> str:
        return self.name.rsplit("/", 1)[-1]

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def stem(self) -> str:
        return stem(self.basename)

    @contextlib.contextmanager
    def open(self) -> Iterator[Any]:
        with _undamaged(), self.opener() as stream:
            yield stream

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self) -> bytes:
        limits.check(self.size, limits.MAX_FILE_BYTES, "bytes in one file")
        return self.head(self.size + 1)


@dataclass(frozen=True)
class Bundle:
    """Several files that are one dataset."""

    name: str
    format: str
    #: The first stands for all. `strays` belong to the dataset and are not read.
    files: list[File]
    parse: Callable[[Options], GraphSet]
    strays: list[File] = field(default_factory=list)


class Gathering(contextlib.ExitStack):
    """The files of some sources. They can be read until the `with` block ends."""

    def __init__(self) -> None:
        super().__init__()
        self.files: list[File] = []
        self.skipped: list[str] = []
        self.problems: list[str] = []
        self._bytes = 0
        self._count = 0

    def add(self, source: Any) -> str:
        """Take in one source, and return its name."""
        if isinstance(source, str | os.PathLike):
            path = Path(os.path.abspath(os.path.expanduser(source)))
            name = path.name
            if not os.path.exists(path):
                self.problems.append(f"{os.fspath(source)}: there is no such file or folder.")
            else:
                self._take(_walk(path) if path.is_dir() else iter([_on_disk(path, name)]), name)
            return name
        if not isinstance(source, Upload) and not hasattr(source, "read"):
            raise InputError(f"Expected a path, an Upload or an open file, not {source!r:.80}.")
        name = str(getattr(source, "name", "upload")).replace("\\", "/")
        if isinstance(source, Upload):
            data: Any = source.data
        else:
            name = name.rsplit("/", 1)[-1]
            whole = getattr(source, "getvalue", None)
            data = whole() if whole else source.read()
        data = data.encode() if isinstance(data, str) else data
        folders = tuple(part for part in name.split("/")[:-1] if part not in ("", ".", ".."))
        file = File(name, len(data), lambda: io.BytesIO(data), folders, found=bool(folders))
        self._take(iter([file]), name)
        return name

    def _take(self, files: Iterator[File], name: str) -> None:
        """Add a source's files. Past a limit, the whole source is refused."""
        before = len(self.files), self._bytes, self._count
        try:
            for file in files:
                self._expand(file, 0)
        except InputError as error:
            del self.files[before[0] :]
            self._bytes, self._count = before[1:]
            self.problems.append(f"{name}: {error}")

    def _expand(self, file: File, depth: int) -> None:
        self._count += 1
        limits.check(self._count, limits.MAX_FILES, "files")
        limits.check(depth, limits.MAX_NESTING, "archives inside one another")
        hidden = _HIDDEN.search("/".join([*file.folders, file.basename]))
        if file.found and (hidden or _STRAY.search(file.basename)):
            self.skipped.append(file.basename)
            return
        try:
            with _undamaged():
                members = self._members(file)
        except limits.LimitError:
            raise
        except InputError as error:
            self.problems.append(f"{file.name}: {error}")
            return
        if members is None:
            self._spend(file.size)
            self.files.append(file)
        for member in members or ():
            self._expand(member, depth + 1)

    def _spend(self, size: int) -> None:
        self._bytes += size
        limits.check(self._bytes, limits.MAX_BYTES, "bytes after unpacking")

    def _members(self, file: File) -> list[File] | None:
        """What an archive holds, or None for any other file."""
        head = file.head(512)
        for magic, packer in _PACKERS.items():
            if re.match(magic, head):
                name = re.sub(r"\.(gz|bz2|xz)$", "", file.name, flags=re.I)
                with file.open() as packed, packer.open(packed) as stream:
                    size, opener = self._spool(stream, file.size)
                return [File(name, size, opener, file.folders, file.found)]
        entries: list[tuple[str, int, Any]]
        if head[:4] in (b"PK\x03\x04", b"PK\x05\x06"):
            with contextlib.ExitStack() as stack:
                stream = self._seekable(file, stack)
                _check_entries(stream, file.size)
                archive = stack.enter_context(zipfile.ZipFile(stream))
                infos = [info for info in archive.infolist() if not info.is_dir()]
                limits.check(self._count + len(infos), limits.MAX_FILES, "files")
                limits.check_unpacked(sum(info.file_size for info in infos), file.size)
                if any(info.flag_bits & 1 for info in infos):
                    raise InputError("the archive needs a password. Unpack it first.")
                if is_document(archive.namelist()) and not file.name.lower().endswith(".zip"):
                    return None
                self.push(stack.pop_all())
            entries = [(i.filename, i.file_size, functools.partial(archive.open, i)) for i in infos]
        elif head[257:262] == b"ustar":
            tar = self.enter_context(tarfile.TarFile(fileobj=self._seekable(file, self)))
            entries = []
            for count, member in enumerate(tar):
                limits.check(count, limits.MAX_FILES, "files")
                if member.isfile():
                    limits.check_unpacked(member.size, file.size)
                    opener = functools.partial(tar.extractfile, member)
                    entries.append((member.name, member.size, opener))
        else:
            return None
        members = []
        outer = (*file.folders, file.stem) if file.found else file.folders
        for name, size, opener in entries:
            parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
            path = "/".join([file.name, *parts])
            members.append(File(path, size, opener, (*outer, *parts[:-1]), found=True))
        return sorted(members, key=lambda member: natural(member.name))

    def _seekable(self, file: File, stack: contextlib.ExitStack) -> Any:
        stream = stack.enter_context(file.opener())
        if isinstance(stream, zipfile.ZipExtFile):
            return stack.enter_context(self._spool(stream, file.size)[1]())
        return stream

    def _spool(self, stream: Any, packed: int) -> tuple[int, Callable[[], Any]]:
        spool = self.enter_context(tempfile.SpooledTemporaryFile(8 * 2**20))  # noqa: SIM115
        while block := stream.read(2**20):
            spool.write(block)
            limits.check_unpacked(spool.tell(), packed)
            limits.check(self._bytes + spool.tell(), limits.MAX_BYTES, "bytes after unpacking")

        def rewound() -> Any:
            spool.seek(0)
            return contextlib.nullcontext(spool)

        return spool.tell(), rewound


def _check_entries(stream: Any, size: int) -> None:
    """Refuse a zip of far too many files by its last record, as listing them takes seconds."""
    stream.seek(max(size - 98, 0))
    tail = stream.read(98)
    if tail.startswith(b"PK\x06\x06"):
        entries = int.from_bytes(tail[32:40], "little")
        # Folders are entries too, and each file may have its own.
        if entries > 2 * limits.MAX_FILES:
            limits.check(entries, limits.MAX_FILES, "files")


def is_document(members: list[str]) -> bool:
    """Whether a zip with these members is one file: a spreadsheet, or NumPy's .npz."""
    arrays = bool(members) and all(m.endswith(".npy") and "/" not in m for m in members)
    return arrays or "[Content_Types].xml" in members or {"mimetype", "content.xml"} <= {*members}


def stem(name: str) -> str:
    """A file's name without its folders and extensions. "sub.01.csv.gz" gives "sub.01"."""
    name = re.split(r"[/\\]", name)[-1]
    return re.sub(
        r"(?<=.)(\.[a-z][a-z0-9]{0,8})?(\.gz|\.bz2|\.xz)?$", "", name, count=1, flags=re.I
    )


@contextlib.contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE + _BAD_ARCHIVE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"the file is damaged or cannot be opened ({cause}).") from None


def _on_disk(path: Path, name: str, folders: tuple[str, ...] | None = None) -> File:
    if not path.is_file():
        data = path.read_bytes()  # A pipe can be read only once.
        return File(name, len(data), lambda: io.BytesIO(data))
    opener = functools.partial(open, path, "rb")
    return File(name, path.stat().st_size, opener, folders or (), found=folders is not None)


def _walk(root: Path) -> Iterator[File]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted((s for s in subfolders if not _HIDDEN.search(s)), key=natural)
        folders = Path(folder).relative_to(root).parts
        for name in sorted(names, key=natural):
            if (path := Path(folder, name)).is_file():
                yield _on_disk(path, "/".join([root.name, *folders, name]), folders)
