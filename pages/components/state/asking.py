"""A page's questions to the library. Each runs as a job, and becomes a line of its script."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from mfd_core.session.questions import Question, Transcript
from pages.components.state import jobs

T = TypeVar("T")


def transcript() -> Transcript:
    return st.session_state["transcript"]


def ask(
    call: Callable[..., T],
    *arguments: Any,
    shown: bool = True,
    draw: Callable[[Any], None] | None = None,
    **keywords: Any,
) -> T:
    """The script prints the answer if the page says that it is `shown`. For `draw`, see `jobs`."""
    question = Question(call, arguments, keywords)
    answer = jobs.run(call, *question.values, draw=draw, **keywords)
    transcript().add(question, answer, shown)
    return answer


def read(call: Callable[..., T], *arguments: Any) -> T:
    """As `ask`, for a member of an earlier answer that takes no time."""
    answer = call(*arguments)
    transcript().add(Question(call, arguments), answer, shown=True)
    return answer
