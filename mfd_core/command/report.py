"""`mfd-explorer report`: the report of some files, or a workspace's pins, with no browser."""

import argparse
import warnings

from mfd_core.command import flags
from mfd_core.command.terminal import Bar, say
from mfd_core.errors import InputError
from mfd_core.runtime.compiled import compiling_in_words, on_first_compile
from mfd_core.session import source
from mfd_core.session.originals import Originals
from mfd_core.session.replay import LEFT_OUT
from mfd_core.session.report.writing import check_name
from mfd_core.session.study import Study


def run(arguments: list[str]) -> int:
    """Returns 1 if anything had to be left out of the report."""
    given = _parser().parse_intermixed_args(arguments)
    reading, data = flags.checked(dict(given.read)) | flags.reading(given), None
    check_name(given.output)
    on_first_compile(lambda: say(compiling_in_words()))
    if not Originals(tuple(given.paths)).is_workspace:
        if given.data:
            raise InputError("--data repeats a workspace's pins, so PATH must be a workspace.")
        study = Study(source.of_files(given.paths, reading), given.method)
    elif given.method or (reading and not given.data):
        raise InputError("A workspace has its own method, and its graphs are read already.")
    else:
        study = Study.open(given.paths[0])
        if given.data:
            data = source.of_files(given.data, reading, study._source)
    bar = Bar(given.quiet)
    with warnings.catch_warnings(record=True) as caught, bar.bar:
        remarks = study.report(given.output, data=data, progress=bar.show)
    for remark in dict.fromkeys([*(str(each.message) for each in caught), *remarks]):
        say(remark)
    say(f"Wrote {given.output}.")
    return int(any(LEFT_OUT in remark for remark in remarks))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mfd-explorer report",
        description="Write a workspace's pins as one HTML file, or else what the data calls for.",
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="files, folders, archives or a workspace")
    add("-o", "--output", required=True, help="the .html file to write")
    add("--data", nargs="+", metavar="PATH", help="new files on which to repeat the workspace")
    add("--method", help="default: chosen from the data")
    flags.add_reading(parser)
    flags.add_read(parser)
    add("--quiet", action="store_true", help="no progress bar")
    return parser
