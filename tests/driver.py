"""One session of the app without a browser, through Streamlit's `AppTest`."""

import base64
import contextlib
import io
import json
import re
import secrets
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, app_test
from streamlit.util import calc_hash

from mfd_core.plots.explorer import layers
from mfd_core.session import environment
from mfd_core.session.selection import bits_of

ROOT = Path(__file__).resolve().parents[1]
CONTROLS = (
    *("selectbox", "select_slider", "slider", "number_input", "toggle", "multiselect"),
    *("button_group", "text_input", "text_area"),
)
TEXTS = (
    *("title", "header", "subheader", "markdown", "caption", "text", "latex", "toast"),
    *("error", "warning", "info", "success"),
)
#: Components register themselves once a process, so all sessions share a registry, as on a server.
COMPONENTS = BidiComponentManager()


def cells(traces):
    """The texts of a toy table, by (row, column)."""
    written = (zip(t["y"], t["x"], t["text"], strict=True) for t in traces[1:4] if t["text"])
    return {(row, column): text for trace in written for row, column, text in trace}


class _Pages(app_test.PagesManager):
    """Before each run, `AppTest` makes this class forget that the app has its own navigation, and
    the page would run without `app.py`. A subclass takes that, so Streamlit's own remembers."""


def as_read(markdown):
    """Markdown as it reads on the screen."""
    bare = re.sub(r"(?<!\\)\*\*", "", markdown)
    return re.sub(r"\\(.)", r"\1", bare).replace("\u2060", "")


def _arrays(value):
    """Plotly sends numbers as Base64."""
    if "bdata" not in value:
        return value
    shape = [int(n) for n in str(value.get("shape", -1)).split(",")]
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape).tolist()


class Page:
    """`cookies` stand for the browser: sessions that share them are its tabs. A new browser
    has come through the printed link, unless it is a `stranger`."""

    def __init__(self, cookies=None, stranger=False):
        link = {} if stranger else {"mfd_link_8501": environment.secret}
        self.cookies = cookies or {"mfd_explorer": secrets.token_hex(16), **link}

    def open(self, path="clusters", **view):
        """Start a new session at this address, as a link or a reload does."""
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=300)
        self.app._bidi_component_manager = COMPONENTS
        self.app._page_hash = calc_hash(path)
        self.app.query_params.update({name: str(value) for name, value in view.items()})
        return self.run()

    def reload(self, path):
        return self.open(path, **self.view)

    def go(self, path):
        self.app.switch_page(f"pages/{path}.py")
        return self.run()

    def run(self):
        self.downloads, button = [], st.download_button

        def offer(label, data, *rest, **options):
            self.downloads.append((label, data))
            return button(label, data, *rest, **options)

        with (
            mock.patch.object(app_test, "PagesManager", _Pages),
            mock.patch.object(st, "download_button", offer),
            mock.patch.object(type(st.context), "cookies", self.cookies),
        ):
            self.app.run()
        assert not self.app.exception
        assert "Something went wrong" not in self.text
        return self

    @property
    def view(self):
        """The address's query."""
        return {k: v[-1] if isinstance(v, list) else v for k, v in self.app.query_params.items()}

    @property
    def title(self):
        return self.app.title[0].value

    @property
    def text(self):
        parts = [element.value for kind in TEXTS for element in self.app.get(kind)]
        parts += [f"{metric.label} {metric.value}" for metric in self.app.metric]
        parts += [e.label for e in (*self.app.button, *self.app.get("page_link"), *self.controls)]
        return as_read("\n".join(map(str, parts)))

    def fact(self, label):
        return next(as_read(m.value) for m in self.app.metric if m.label == label)

    @property
    def controls(self):
        return [element for kind in CONTROLS for element in self.app.get(kind)]

    def control(self, label, nth=0):
        return [element for element in self.controls if element.label == label][nth]

    def set(self, label, value, nth=0):
        """Give a control a value: for a list, the option's own value, not its title."""
        self.control(label, nth).set_value(value)
        return self.run()

    def choose(self, label, title):
        """Take the option of this title, or else the first whose title contains it."""
        options = self.control(label).options
        return self.set(
            label, title if title in options else next(x for x in options if title in x)
        )

    def slide(self, label, stops=1):
        """Move a slider by some stops, or to its end. Its stops must read as their values."""
        slider = self.control(label)
        if slider.type == "slider":
            options, now = range(int(slider.min), int(slider.max) + 1), slider.value
        else:
            options, now = slider.options, slider.format_func(slider.value)
        at = min(max(options.index(now) + stops, 0), len(options) - 1)
        return self.set(label, options[at])

    def is_unfolded(self, label):
        return next(box.proto.expanded for box in self.app.expander if label in box.label)

    def click(self, text, nth=0):
        [button for button in self.app.button if text in as_read(button.label)][nth].click()
        return self.run()

    def upload(self, *files, box=0):
        """`files` are paths, or pairs of a name and its text or bytes."""
        pairs = [(f.name, f.read_bytes()) if isinstance(f, Path) else f for f in files]
        given = [(name, x.encode() if isinstance(x, str) else x, "text/plain") for name, x in pairs]
        self.app.file_uploader[box].set_value(given)
        return self.run()

    def download(self, text, nth=0):
        data = [make for label, make in self.downloads if text in label][nth]()
        return data.encode() if isinstance(data, str) else data

    def table(self, text="CSV", nth=0):
        return pd.read_csv(io.BytesIO(self.download(text, nth)))

    def _mounted(self):
        """Each chart's widget id and what was sent to it, by the chart's name."""
        sent = [
            (e.proto.id, json.loads(e.proto.json or "{}")) for e in self.app.get("bidi_component")
        ]
        return {data["name"]: (id, data) for id, data in sent if "figure" in data}

    @property
    def figures(self):
        """Each figure's "data", "layout" and any "frames", by the chart's name."""
        mounted = self._mounted().items()
        return {name: json.loads(d["figure"], object_hook=_arrays) for name, (_, d) in mounted}

    @property
    def charts(self):
        """Each figure's traces, by the chart's name."""
        return {name: figure["data"] for name, figure in self.figures.items()}

    @property
    def layers(self):
        """What the exploring component was fed, by name."""
        sent = (e.proto.bytes.partition(b"\n") for e in self.app.get("bidi_component"))
        return {name.decode(): layers.unpack(layer) for name, _, layer in sent if layer}

    @property
    def exploring(self):
        """The exploring component's widget id, and what it was told to show."""
        mounted = next(e.proto for e in self.app.get("bidi_component") if '"heard"' in e.proto.json)
        return mounted.id, json.loads(mounted.json)

    def gesture(self, picked=None, filters=None, colour=None):
        """Tell the page what the exploring component would: a lasso, other filters, a colour."""
        id, shown = self.exploring
        filters = [each["spec"] for each in shown["filters"]] if filters is None else filters
        if picked is not None:
            filters = [each for each in filters if each[0] != "picked"]
            filters += [["bits", bits_of(np.array(picked), shown["count"])]]
        said = {"of": shown["of"], "filters": filters, "colour": colour or shown["colour"]}
        return self._trigger(id, "changed", said)

    def pick(self, chart, *points):
        """Click a point of a chart, or lasso several. Each is given by its `customdata`."""
        id, data = self._mounted()[chart]
        assert data["picks"], f"{chart} takes no clicks."
        return self._trigger(id, "picked", [np.atleast_1d(point).tolist() for point in points])

    def _trigger(self, id, name, value):
        states = self.app._tree.get_widget_states()
        event = json.dumps([{"event": name, "value": value}])
        states.widgets.add(id=id, json_value="{}")
        states.widgets.add(id=_make_trigger_id(id, "events"), json_trigger_value=event)
        with mock.patch.object(self.app, "run", lambda: self.app._run(states)):
            return self.run()

    def pin(self, note="", results=None):
        self.app.session_state["pin box"] = True
        self.run().control("Note").set_value(note)
        if results:
            self.control("What to pin").set_value(results)
        return self.click("Pin to the report")

    def script(self):
        self.app.session_state["code"] = True
        return self.run().app.code[-1].value

    def code(self):
        """Run “Show the code”. Its variables come back, with its output under "printed"."""
        variables, script = {}, self.script()
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(script, variables)
        return variables | {"printed": output.getvalue()}
