"""The reader's `window` and `time`: one file's network, cut as it is read."""

from mfd_core.errors import InputError
from mfd_core.graphs import windows
from mfd_core.graphs.direction import DROPPED, KEPT
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.times import DayOrMonth, NotTimes, NoUnit
from mfd_core.io.options import Options, is_given
from mfd_core.io.refusals import Choice, Unsettled

ORDERS = Choice("day first", {"dayfirst": True}), Choice("month first", {"dayfirst": False})


def cut(graphs: GraphSet, options: Options) -> GraphSet:
    """A column that is named as the time and holds none is one of layers."""
    if options.window is None and not (is_given(options.time) and graphs.events):
        return graphs
    if len(graphs) > 1:
        cause = f"only one network can be cut by time, and this holds {len(graphs):,} graphs."
        raise Unsettled(cause, [Choice("one network", {"graph": False})])
    if graphs.events is None:
        raise InputError("its edges have no times, so it cannot be cut into windows.")
    try:
        if options.window is None:
            windows.clock_in(graphs, None, options.dayfirst)
            return graphs
        parts = windows.by_time(
            graphs, options.window, options.step, None, options.dayfirst, options.repeats
        )
    except DayOrMonth as error:
        raise Unsettled(error.cause, ORDERS) from None
    except NoUnit as error:
        choices = [Choice(words, {error.argument: x}) for words, x in error.meanings.items()]
        raise Unsettled(error.cause, choices) from None
    except NotTimes:
        if not is_given(options.time):
            raise
        parts = windows.by_layer(graphs, str(graphs.events.time), options.repeats)
    read = [note for note in graphs.notes if note.startswith(("Columns read", KEPT, DROPPED))]
    return parts.replace(notes=(*read, *parts.notes))
