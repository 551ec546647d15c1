"""What stands around every page: navigation, the URL, the sidebar's head and error messages."""

import logging
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st

from mfd_core import InputError
from mfd_core.session import warm_up
from mfd_core.session.background import collecting_caveats
from mfd_core.session.originals import Unread
from mfd_core.session.view import PINS
from pages.components.state import jobs, view
from pages.components.text import advice
from pages.components.widgets import chart

FOLDER = Path(__file__).resolve().parents[2]
HOME = "clusters"
#: Section, then file name (which is also the URL), title and icon.
PAGES = {
    "": [("clusters", "Clusters", "bubble_chart"), ("convergence", "Convergence", "rotate_right")],
    "What is alike?": [
        ("distances", "Distances", "grid_on"),
        ("pair", "Side by side", "compare"),
        ("matching", "Matching", "conversion_path"),
        ("query", "Where does a new graph belong?", "search"),
    ],
    "What differs?": [
        ("groups", "How do groups differ?", "balance"),
        ("timeline", "Timeline", "timeline"),
        ("predict", "Can classes be predicted?", "model_training"),
    ],
    "Is it sound?": [
        ("inspection", "Inspect", "troubleshoot"),
        ("compare", "Do methods agree?", "difference"),
        ("sensitivity", "Do settings or noise matter?", "ssid_chart"),
    ],
    "Data": [
        ("data", "Open and browse", "folder_open"),
        ("prepare", "Prepare", "tune"),
        ("synthesize", "Synthesize", "casino"),
        ("draw", "Draw", "draw"),
        ("export", "Save and export", "download"),
    ],
    "Learn": [("lessons", "Lessons", "school")],
}
#: Without an icon of its own, the browser tab would fetch each page's from Google's servers.
_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<path d="M7 24L16 7L25 24Z" fill="none" stroke="#8A8F98" stroke-width="2"/>
<circle cx="16" cy="7" r="6" fill="#0072B2"/><circle cx="7" cy="24" r="6" fill="#E69F00"/>
<circle cx="25" cy="24" r="6" fill="#009E73"/></svg>"""
_STYLE = Path(__file__).with_suffix(".css")
_browser = st.components.v2.component(
    "browser", js=Path(__file__).with_suffix(".js").read_text("utf-8")
)


def path(name: str) -> str:
    """A page's script, for `st.page_link` and `st.switch_page`."""
    return str(FOLDER / f"{name}.py")


def navigation() -> Any:
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=250)
    sections = {
        section: [
            st.Page(
                path(name),
                title=title,
                icon=f":material/{icon}:" if section else None,
                url_path=name,
            )
            for name, title, icon in pages
        ]
        for section, pages in PAGES.items()
    }
    sections[""].append(st.Page(_home, title="MFD Explorer", default=True, visibility="hidden"))
    return st.navigation(sections, position="top")


def _home() -> None:
    """The example that the app opens on is shown as in the paper's Figure 5, with d and β."""
    if not view.everything() and not view.session().keeper.paths:
        view.put("method", "mfd")
    is_unclear = not view.everything() and view.session().is_asking()
    st.switch_page(path("data" if is_unclear else HOME))


def run(page: Any) -> None:
    st.session_state["inside app"] = True
    st.html(_STYLE)
    chart.preload()
    events: dict[str, Any] = {"on_reconnected_change": lambda: None, "on_went_change": _went}
    _browser(key="browser-script", **events)
    view.session().run = jobs.run
    jobs.begin_run()
    if (name := st.session_state.pop("go to", page.url_path)) != page.url_path:
        st.switch_page(path(name))
    try:
        with collecting_caveats():  # The jobs show them.
            page.run()
    except Unread:  # The launched files need the user's word first.
        view.drop("open")
        st.switch_page(path("data"))
    except InputError as error:
        st.error(advice(error), icon=":material/error:")
    except MemoryError:
        st.error("There is not enough memory for this. Try fewer graphs or a lower rank.")
    except Exception:
        logging.getLogger("mfd_explorer").exception("A page failed.")
        st.error("Something went wrong on this page. Your data is safe; the terminal has details.")
    _finish()
    if st.context.url:  # There is none without a browser.
        warm_up.start()


def _went() -> None:
    """Back or Forward was pressed."""
    went = st.session_state["browser-script"].get("went") or {}
    view.return_to(str(went.get("query", "")))
    if any(went.get("page") == name for pages in PAGES.values() for name, *_ in pages):
        st.session_state["go to"] = went["page"]


def _finish() -> None:
    jobs.catch_up()
    # A page about texts opens no graphs, but its pins are kept with those.
    if view.get("kept") or (view.get(PINS) and view.session().has_graphs()):
        view.session().record()
    view.publish()


def stop() -> NoReturn:
    """End the page here, with the URL up to date."""
    _finish()
    st.stop()


def begin(heading: str, intro: str = "") -> Any:
    """Every page's first call: its heading, and one line on what it is for. Returns that row.

    When a server's first request is a deep link, Streamlit runs that file without `app.py`. Running
    the navigation once switches that off.
    """
    if "inside app" not in st.session_state:
        view.session()
        navigation()
        st.rerun()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    st.session_state["heading"] = row
    if heading:
        with row:
            title(heading, intro)
    return row


def title(heading: str, intro: str = "") -> None:
    st.title(heading, anchor=False, width="content" if intro else "stretch")
    if intro:
        st.caption(intro)
