"""“Teach this in twenty minutes”: one walk through all lessons, doing what each says to try."""

import re

import mfd_core as mfd
from tests.driver import Page

END = 99

STARS = mfd.Study(mfd.builtin_graphs("toy-stars"), "mfd", beta=0.5)


def numbers(page):
    return [float(re.match(r"[\d.]+", metric.value)[0]) for metric in page.app.metric]


def figures(page):
    return [(figure["data"], figure["layout"].get("shapes")) for figure in page.figures.values()]


def test_a_teacher_walks_through_every_lesson(page):
    def attempt(title, move):
        """The numbers before and after `move`, which must change the picture too."""
        assert page.app.header[0].value == title
        before, drawn = numbers(page), repr(figures(page))
        move()
        assert repr(figures(page)) != drawn
        return before, numbers(page)

    page.open("lessons", data="toy-stars")
    before, after = attempt(
        "A graph is a cloud of points", lambda: page.slide("Links between the groups", END)
    )
    assert before[1] > 1 and after == [28, 0]

    page.click("Next")
    before, after = attempt("Why a rotation is needed", lambda: page.set("Turn", "180"))
    assert after[0] > before[0] > 0 and after[1:] == [0, 0]

    page.click("Next")
    before, after = attempt("MMFD puts graphs on a line", lambda: page.slide("Nodes", END))
    assert before[::2] == after[::2] == [1, 0] and after[1] != before[1]

    page.click("Next")
    mmfd, wl = attempt("Distances disagree", lambda: page.set("Distance", "wl"))
    assert mmfd == [21, 0, 0.0001] and wl[1] == 3
    assert numbers(page.set("Distance", "ged"))[0] < 7
    assert numbers(page.set("Distance", "gw"))[2] > 100 * mmfd[2]

    page.click("Next")
    before, after = attempt("Rank: keep the strong patterns", lambda: page.slide("Rank d", -4))
    assert before[2] == 0 and after[0] > 10 * after[1] and after[2] < 0.01

    page.click("Next")
    before, after = attempt("β: how closely MFD looks", lambda: page.slide("Sharpness β", END))
    assert before[2] > 5 and after[2] < 1.4
    assert numbers(Page().open("lessons", **page.view)) == after

    page.click("Next")
    _, after = attempt("Convergence and local optima", lambda: page.slide("Starts", END))
    assert after[2] == round(STARS.distances().iloc[0, 1], 4) and after[2] < after[0]
    curves = [trace["y"] for trace in page.charts["optima-1"]]
    assert len(curves) == 8
    assert all(y[i + 1] <= y[i] + 1e-9 for y in curves for i in range(len(y) - 1))

    page.click("Next")
    colours = "The second path's colours"
    same, moved = attempt("When nodes carry data", lambda: page.set(colours, "moved"))
    swapped = numbers(page.set(colours, "swapped"))
    assert same == [0, 0, 0] and moved[0] == 0 and moved[1] > 0.01
    assert swapped[:2] == [0, 0] and swapped[2] > 0.1

    page.click("Next")
    before, after = attempt("Matching through a hierarchy", lambda: page.slide("Depth", END))
    assert after[0] < before[0] and after[2] < before[2]

    page.click("Next")
    before, after = attempt("How t-SNE misleads", lambda: page.slide("Perplexity", -3))
    assert after[0] > 2 * before[0] and after[1] == before[1]
    page.click("Next")
    before, after = attempt(
        "Larger graphs have more of everything",
        lambda: page.set("Compare among", "graphs of one size"),
    )
    assert before[0] > 0 and after[0] == 0
    page.click("Next")
    before, after = attempt("When edges point", lambda: page.set("The two graphs", "renumbered"))
    assert before[0] == 0 and before[1] > 0.1 and after == [0, 0]
    assert next(button for button in page.app.button if button.label == "Next").disabled
    assert "Larger graphs" in page.click("Previous").app.header[0].value
