"""TU datasets by name, from the TUDataset site. Each is downloaded once, through pooch."""

import io
import os
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import platformdirs

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.read import read_graphs

BASE_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
RETRIES = 2


class _Hopeless(Exception):
    """A failure that another try would not mend. Pooch tries again after any ValueError."""


class _BoundedFile(io.FileIO):
    def write(self, data: Any) -> int:
        if self.tell() + len(data) > limits.MAX_BYTES:
            raise _Hopeless(f"The download passes the limit of {limits.MAX_BYTES:,} bytes.")
        return super().write(data)


def fetch_tu(
    name: str,
    *,
    base_url: str | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    timeout: float = 30,
) -> GraphSet:
    """A dataset from the TUDataset site. A download that fails is tried twice more.

    Parameters:
        name: Such as "MUTAG". Case matters.
        base_url: By default $MFD_TU_URL, or else the TUDataset site.
        cache_dir: By default $MFD_TU_CACHE, or else mfd-explorer/tu in the user's cache folder.
        timeout: The seconds to wait for the server at each try.

    Returns:
        The graphs. Only a download that can be read is kept.

    Example:
        >>> len(mfd.fetch_tu("MUTAG"))  # doctest: +SKIP
        188
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9][\w.+-]{0,79}", name, re.A):
        raise InputError(f"{name!r:.100} is not the name of a TU dataset, such as 'MUTAG'.")
    usual = platformdirs.user_cache_path("mfd-explorer", appauthor=False) / "tu"
    folder = Path(cache_dir or os.environ.get("MFD_TU_CACHE") or usual).expanduser()
    path = folder / f"{name}.zip"
    if path.is_file():
        try:
            return read_graphs(path)
        except InputError:
            pass  # A damaged copy is replaced.
    url = f"{(base_url or os.environ.get('MFD_TU_URL') or BASE_URL).rstrip('/')}/{name}.zip"
    if not url.startswith(("http://", "https://")):
        raise InputError(f"base_url must start with http:// or https://, not {url!r}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            fresh = Path(scratch, path.name)
            _download(url, fresh, timeout)
            graphs = read_graphs(fresh)
            fresh.replace(path)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}).") from None
    return graphs


def _download(url: str, path: Path, timeout: float) -> None:
    import pooch
    import requests

    def attempt(url: str, target: str, source: pooch.Pooch) -> None:
        try:
            with _BoundedFile(target, "w") as file:
                pooch.HTTPDownloader(timeout=timeout, chunk_size=2**20)(url, file, source)
        except requests.HTTPError as error:
            answer: Any = error.response
            answer.close()
            if answer.status_code == 404:
                message = f"There is no TU dataset {path.stem!r} at {url}. Case matters."
                raise _Hopeless(message) from None
            raise InputError(f"{url} answered {answer.status_code} ({answer.reason}).") from None
        if not zipfile.is_zipfile(target):
            raise InputError(f"{url} sent a damaged file, or something other than a zip file.")

    source = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, RETRIES)
    try:
        source.fetch(path.name, downloader=attempt)
    except _Hopeless as error:
        raise InputError(str(error)) from None
    except requests.RequestException as error:
        raise InputError(
            f"{url} cannot be reached ({type(error).__name__}). If this machine is offline, "
            f"download {path.name} elsewhere and open it as a file."
        ) from None
