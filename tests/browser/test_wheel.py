"""The built wheel: one top-level name, and an app that runs from any folder, on localhost only."""

import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlparse

import psutil

ROOT = Path(__file__).resolve().parents[2]


def test_the_wheel_carries_the_app(visit, serve, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {
            "mfd_core"
        }
        assert not [name for name in wheel.namelist() if "__pycache__" in name]
        wheel.extractall(tmp_path / "site")
    start = f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); "
    start += "import mfd_core.command.main as c; "
    start += f"assert c.__file__.startswith({str(tmp_path)!r}); c.main()"
    with serve(command=(sys.executable, "-c", start, "--no-browser"), cwd=tmp_path) as url:
        app = visit(url).open("distances", data="toy-cycles", right="size")
        assert "0.0914" in app.text
        sockets = [c for child in psutil.Process().children() for c in child.net_connections()]
        listening = {
            c.laddr.ip
            for c in sockets
            if c.status == "LISTEN" and c.laddr.port == urlparse(url).port
        }
        assert listening and listening <= {"127.0.0.1", "::1"}
