"""The flags on reading, which the app and the commands without a browser share."""

import argparse
from typing import Any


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
