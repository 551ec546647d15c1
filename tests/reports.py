"""Reading a report, and running its script."""

import contextlib
import html
import io
import re


def words(report):
    """The text outside its script, its data and its code."""
    bare = re.sub(r"(?s)<(script|style|pre)\b.*?</\1>", "", report.decode())
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", bare)).split())


def script(report):
    return html.unescape(re.search(r"(?s)<pre>(.*?)</pre>", report.decode())[1])


def printed(report):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(script(report), {})
    return output.getvalue()
