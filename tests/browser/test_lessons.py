"""Every lesson fits on a projector's screen, with its formula typeset."""

from mfd_core.session.lessons import LESSONS


def test_every_lesson_fits_the_screen(app):
    app.open("lessons", data="toy-stars")
    for lesson in LESSONS:
        if lesson is not LESSONS[0]:
            app.click("Next")
        assert app.page.locator("h2").inner_text().strip() == lesson.title
        assert app.page.locator(".katex-display").count() == 1
        assert not app.page.locator(".katex-error").count()
        assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") < 780

    # The picture follows the control.
    drawn = app.click("Previous").click("Previous").traces("tsne-1")
    assert app.slide("Perplexity", "ArrowLeft", 3).traces("tsne-1") != drawn
