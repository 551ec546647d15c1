"""Installing: the extras, and where compiled code is kept."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import mfd_core as mfd
from mfd_core.runtime import compiled, extras
from mfd_core.runtime.remote import on_scheduler

ROOT = Path(__file__).resolve().parents[2]
CALLER = """
from mfd_core.runtime.callee import callee
from mfd_core.runtime.compiled import compiled

@compiled
def caller():
    return callee()
"""
CALLEE = "from mfd_core.runtime.compiled import compiled\n@compiled\ndef callee(): return {}"


def test_make_run_installs_what_molecules_need():
    plan = ["make", "--dry-run", "--always-make", "run"]
    assert '".[molecules]"' in subprocess.check_output(plan, cwd=ROOT, text=True)


def test_no_pyarrow_is_allowed_that_is_too_old_to_read_tables():
    (least,) = re.findall(r"(?m)^pyarrow>=(\d+)", (ROOT / "requirements.txt").read_text())
    assert int(least) >= 17


def test_the_advice_names_each_extras_packages():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    names = {
        extra: tuple(re.match(r"[\w-]+", line)[0] for line in lines)
        for extra, lines in declared["optional-dependencies"].items()
        if extra != "dev"
    }
    assert names == extras.EXTRAS


@pytest.mark.parametrize(
    ("module", "need"),
    [
        ("rdkit", lambda: mfd.read_graphs(mfd.Upload("m.csv", b"smiles\nCCO\nCCN"))),
        ("tokenizers", lambda: mfd.documents(["a"], model="any")),
        ("distributed", lambda: on_scheduler("localhost:1").__enter__()),
    ],
)
def test_a_missing_extra_names_a_command_for_this_interpreter(monkeypatch, module, need):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(mfd.InputError) as caught:
        need()
    command = shlex.split(str(caught.value).split("Run: ")[1])
    assert command[:4] == [sys.executable, "-m", "pip", "install"] and module in command


def test_the_advised_command_runs_from_any_folder(tmp_path):
    command = extras.install_command("molecules") + " --no-index"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "already satisfied: rdkit" in done.stdout


@pytest.fixture
def installed(tmp_path):
    """A copy of the package, with a compiled function that calls one in another file."""
    package = tmp_path / "mfd_core"
    shutil.copytree(ROOT / "mfd_core", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "runtime" / "caller.py").write_text(CALLER)
    (package / "runtime" / "callee.py").write_text(CALLEE.format(1))
    return package


def call(package, **variables):
    """The function's value, and how often it was loaded from disk."""
    code = "from mfd_core.runtime.caller import caller as f; print(f(), len(f.stats.cache_hits))"
    env = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    line = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(line, cwd=package.parent, env=env, text=True).split()


def test_an_update_to_a_called_function_is_compiled(installed):
    assert call(installed) == ["1", "0"] and call(installed) == ["1", "1"]
    (installed / "runtime" / "callee.py").write_text(CALLEE.format(2))
    assert call(installed) == ["2", "0"]


def test_it_runs_where_nothing_can_be_written(installed):
    """Files stand where the folders would go, which stops root too."""
    for path in installed / "__pycache__", installed / "runtime" / "__pycache__":
        path.touch()
    nowhere = str(installed / "__pycache__")
    assert call(installed, HOME=nowhere, XDG_CACHE_HOME=nowhere) == ["1", "0"]


def test_compiling_is_said_to_happen_once_only_where_it_is_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(compiled, "cache_folder", lambda: tmp_path)
    assert "happens once" in compiled.compiling_in_words()
    monkeypatch.setattr(compiled, "cache_folder", lambda: None)
    words = compiled.compiling_in_words()
    assert "once" not in words and "NUMBA_CACHE_DIR" in words
