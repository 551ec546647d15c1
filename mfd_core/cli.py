"""The `mfd-explorer` command."""

import argparse
import os

from mfd_core.launch import launch


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="mfd-explorer", description="Open graphs in the browser.")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders or archives")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="localhost", help="the address to listen on")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    given = parser.parse_args(arguments)
    for path in given.paths:
        if not os.path.exists(path):
            parser.error(f"{path}: there is no such file or folder")
    launch(given.paths, given.host, given.port, not given.no_browser)
    return 0
