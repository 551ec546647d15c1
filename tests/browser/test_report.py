"""Pins outlive Back and a restart, and become a report that opens offline."""

import re
from urllib.parse import urlparse

import numpy as np

from tests import reports

HOSTILE = "<img src=x onerror=alert(1)> </script> **bold** $x$"


def write_days(folder):
    """A network a day, whose hub appears on day 20. One site is always denser."""
    random = np.random.default_rng(0)
    edges, days = ["graph,source,target"], ["graph,time,site,class"]
    for day in range(40):
        name, site = f"<i>day {day}</i>", day % 3
        pairs = {
            tuple(sorted(x)) for x in random.integers(0, 16, (25 + 8 * site, 2)) if x[0] != x[1]
        }
        pairs |= {(0, other) for other in range(1, 16) if day >= 20}
        edges += [f"{name},p{a},p{b}" for a, b in pairs]
        days.append(f"{name},{day},site {site},{'late' if day >= 20 else 'early'}")
    folder.mkdir()
    (folder / "edges.csv").write_text("\n".join(edges))
    (folder / "graphs.csv").write_text("\n".join(days))
    return folder


def test_three_pins_outlive_a_restart(serve, visit, tmp_path):
    folder = write_days(tmp_path / "days")
    with serve(folder) as url:
        app = visit(url).open("clusters").pin(HOSTILE)
        shown = [re.search(r"(\d+%) of each graph", app.text)[1]]
        app.open("groups", **dict(x.split("=") for x in urlparse(app.page.url).query.split("&")))
        app.page.get_by_test_id("stMultiSelect").locator("input").click()
        app.page.get_by_role("option", name="site").click()
        app.page.keyboard.press("Escape")
        app.settle().pin("Beyond the site.")
        shown += re.search(
            r"(p = [\d.]+)[\s\S]*?(\d+ graphs against .*? gives [\d.]+%)", app.text
        ).groups()
        app.go("Timeline", "What differs?").pin("The hub.")
        shown.append(re.search(r"One change comes at 20, in [\w ]+\.", app.text)[0])
        app.page.go_back()
        address = urlparse(app.settle().page.url)

    with serve(folder, port=address.port) as url:
        app.page.goto(f"{url.replace('/?', '/export?')}&{address.query}")
        app.page.get_by_role("button", name="Report (HTML)").wait_for()
        report = app.settle().download("Report")
    (tmp_path / "report.html").write_bytes(report)

    reader, faults = visit(app.url, offline=True), []
    for event in "pageerror", "dialog", "requestfailed":
        reader.page.on(event, lambda fault: faults.append(fault))
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.page.locator(".figure .main-svg").last.wait_for()
    assert reader.page.locator(".note").all_inner_texts() == [
        HOSTILE,
        "Beyond the site.",
        "The hub.",
    ]
    assert "adjusted for site" in reader.page.locator("h2").nth(2).inner_text()
    assert "<i>day" in reader.text and not reader.page.locator("img[src=x], figcaption i").count()
    printed = reports.printed(report)
    assert all(each in reader.text and each in printed for each in shown), shown
    reader.page.locator(".explorer .legend button").first.click()
    assert re.match(r"\d+ of 40 selected", reader.page.locator(".explorer .count").inner_text())
    assert not faults
