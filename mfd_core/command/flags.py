"""The flags on reading, which the app and the commands without a browser share."""

import argparse
import inspect
from typing import Any

from mfd_core.errors import InputError

_WORDS = {"none": None, "full": None, "true": True, "false": False}


def add_reading(parser: argparse.ArgumentParser) -> None:
    ways = parser.add_mutually_exclusive_group()
    help = "edges point from source to target; default: as the data says"
    ways.add_argument("--directed", action="store_const", const=True, help=help)
    help = "edges have no direction"
    ways.add_argument("--undirected", action="store_const", const=False, dest="directed", help=help)
    help = "what a pair that is listed several times weighs; default: sum"
    parser.add_argument("--repeats", choices=("sum", "mean", "count"), help=help)


def reading(given: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `read_graphs` that the flags set."""
    asked = {"directed": given.directed, "repeats": given.repeats}
    return {name: value for name, value in asked.items() if value is not None}


def value(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return _WORDS.get(text.lower(), text)


def pair(text: str) -> tuple[str, Any]:
    name, equals, given = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.replace("-", "_"), value(given)


def checked(options: dict[str, Any]) -> dict[str, Any]:
    from mfd_core.io.read import read_graphs  # The app starts without the readers.

    known = list(inspect.signature(read_graphs).parameters)[1:]
    if unknown := options.keys() - known:
        raise InputError(f"--read has no {unknown.pop()!r}. It takes: {', '.join(known)}.")
    return options


PAIRS: dict[str, Any] = {"type": pair, "action": "append", "default": [], "metavar": "NAME=VALUE"}


def add_read(parser: argparse.ArgumentParser) -> None:
    help = "an argument of read_graphs, such as kind=matrix or labels=FILE"
    parser.add_argument("--read", help=help, **PAIRS)
