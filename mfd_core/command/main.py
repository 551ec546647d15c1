"""The `mfd-explorer` command: the app, or one of `COMMANDS`, which need no browser."""

import argparse
import gc
import os
import sys

from mfd_core.command import flags
from mfd_core.errors import InputError

COMMANDS = ("cluster", "distances", "embed", "report")


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments[:1] == ["report"]:
            from mfd_core.command import report

            return report.run(arguments[1:])
        if arguments and arguments[0] in COMMANDS:
            from mfd_core.command import batch

            batch.run(arguments[0], arguments[1:])
        else:
            _open_app(arguments)
    except (InputError, OSError) as error:
        print(f"mfd-explorer: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        advice = "Use fewer graphs, or `embed`, which needs no matrix of all pairs."
        print(f"mfd-explorer: there is not enough memory for this. {advice}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        gc.freeze()  # Collecting the libraries' objects would delay the exit by half a second.
        return 130
    return 0


def _open_app(arguments: list[str]) -> None:
    from mfd_core.command.server import serve

    parser = argparse.ArgumentParser(
        prog="mfd-explorer",
        description="Open graphs in the browser; with no PATH, a built-in collection.",
        epilog=f"Without a browser: mfd-explorer {{{','.join(COMMANDS)}}} --help",
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders, archives or a workspace"
    )
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="localhost", help="the address to listen on")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--no-keep", action="store_true", help="keep no upload or work on disk")
    flags.add_reading(parser)
    given = parser.parse_intermixed_args(arguments)
    for path in given.paths:
        if not os.path.exists(path):
            raise InputError(f"{path}: there is no such file or folder.")
    serve(
        given.paths,
        given.host,
        given.port,
        not given.no_browser,
        not given.no_keep,
        flags.reading(given),
    )
