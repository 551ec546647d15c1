"""“Teach this in twenty minutes”: one walk through all lessons, doing what each says to try."""

import re

import pytest


def numbers(app):
    shown = app.page.get_by_test_id("stMetricValue").all_inner_texts()
    return [float(re.match(r"[\d.]+", text)[0]) for text in shown]


def figures(app):
    return app.page.evaluate(
        """() => [...document.querySelectorAll('.js-plotly-plot')].map(
            plot => JSON.stringify([plot.data, plot.layout.shapes]))"""
    )


def test_a_teacher_walks_through_every_lesson(app, visit):
    def attempt(title, move):
        """The numbers before and after `move`, which must change the picture too."""
        assert app.page.locator("h2").inner_text().strip() == title
        assert app.page.locator(".katex-display").count() == 1
        assert not app.page.locator(".katex-error").count()
        main = app.page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollHeight") < 780
        before, drawn = numbers(app), figures(app)
        move()
        assert figures(app) != drawn
        return before, numbers(app)

    app.open("lessons", data="toy-stars")
    before, after = attempt(
        "A graph is a cloud of points", lambda: app.slide("Links between the groups", "End")
    )
    assert before[1] > 1 and after == [28, 0]

    app.click("Next")
    before, after = attempt("Why a rotation is needed", lambda: app.slide("Turn", times=9))
    assert after[0] > before[0] > 0 and after[1:] == [0, 0]

    app.click("Next")
    before, after = attempt("MMFD puts graphs on a line", lambda: app.slide("Nodes", "End"))
    assert before[::2] == after[::2] == [1, 0] and after[1] != before[1]

    app.click("Next")
    mmfd, wl = attempt("Distances disagree", lambda: app.click("WL"))
    assert mmfd == [21, 0, 0.0001] and wl[1] == 3
    assert numbers(app.click("Edits"))[0] < 7
    assert numbers(app.click("Gromov"))[2] > 100 * mmfd[2]

    app.click("Next")
    before, after = attempt(
        "Rank: keep the strong patterns", lambda: app.slide("Rank d", "ArrowLeft", 4)
    )
    assert before[2] == 0 and after[0] > 10 * after[1] and after[2] < 0.01

    app.click("Next")
    before, after = attempt("β: how closely MFD looks", lambda: app.slide("Sharpness β", "End"))
    assert before[2] > 5 and after[2] < 1.4
    again = visit(app.url)
    again.page.goto(app.page.url)
    again.page.locator("h2").wait_for()
    assert numbers(again.settle()) == after

    app.click("Next")
    _, after = attempt("Convergence and local optima", lambda: app.slide("Starts", "End"))
    assert after[2] == pytest.approx(0.1064) and after[2] < after[0]
    curves = [trace["y"] for trace in app.traces("optima-1")]
    assert len(curves) == 8
    assert all(y[i + 1] <= y[i] + 1e-9 for y in curves for i in range(len(y) - 1))

    app.click("Next")
    same, moved = attempt("When nodes carry data", lambda: app.click("moved"))
    swapped = numbers(app.click("swapped"))
    assert same == [0, 0, 0] and moved[0] == 0 and moved[1] > 0.01
    assert swapped[:2] == [0, 0] and swapped[2] > 0.1

    app.click("Next")
    before, after = attempt("Matching through a hierarchy", lambda: app.slide("Depth", "End"))
    assert after[0] < before[0] and after[2] < before[2]

    app.click("Next")
    before, after = attempt("How t-SNE misleads", lambda: app.slide("Perplexity", "ArrowLeft", 3))
    assert after[0] > 2 * before[0] and after[1] == before[1]
    assert app.page.get_by_role("button", name="Next").is_disabled()
    assert "Matching through" in app.click("Previous").page.locator("h2").inner_text()
