"""What every request passes before Streamlit sees it: checks of its sender, and the cookies.

Streamlit's own checks take any Host and any port of localhost as an Origin. To judge another
Origin, they ask a web service for this machine's public address.
"""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

from mfd_core.session import environment, kept

LOCAL = ("localhost", "127.0.0.1", "::1")
REFUSAL = "MFD Explorer answers only at its own address. Use the link that it printed."


def _gate(app: ASGIApp) -> ASGIApp:
    async def gated(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        request = HTTPConnection(scope)
        if not _is_from_own_page(request):
            refuse = (
                PlainTextResponse(REFUSAL, 403) if scope["type"] == "http" else WebSocketClose()
            )
            return await refuse(scope, receive, send)

        async def with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                for cookie in _cookies(request):
                    MutableHeaders(scope=message).append(
                        "set-cookie", f"{cookie}; Path=/; HttpOnly"
                    )
            await send(message)

        # A frame has no address bar and may be denied cookies, so there the page reads the secret.
        is_page = scope.get("method") == "GET" and not _is_frame(request)
        answer = app
        if is_page and environment.TOKEN in request.query_params:
            answer = RedirectResponse(request.url.remove_query_params(environment.TOKEN), 303)
        await answer(scope, receive, with_cookies)

    return gated


MIDDLEWARE = Middleware(_gate)


def _is_from_own_page(request: HTTPConnection) -> bool:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        parts = urlsplit(f"//{host}")
        same = origin is None or urlsplit(origin).netloc == host
        return same and parts.port != 0 and _is_own_name(parts.hostname or "")
    except ValueError:
        return False


def _is_own_name(name: str) -> bool:
    """Anyone can point a name of theirs at this machine, but not an address in numbers."""
    address, machine = config.get_option("server.address") or "", socket.gethostname().lower()
    if name in (*LOCAL, address.lower(), *config.get_option("server.allowedHosts")):
        return True
    if address in LOCAL:
        return False
    return name in (machine, f"{machine}.local") or bool(ipaddress.ip_address(name))


def _is_frame(request: HTTPConnection) -> bool:
    return request.headers.get("sec-fetch-dest") == "iframe"


def _cookies(request: HTTPConnection) -> list[str]:
    """They come from the server, since Safari drops a cookie that a script set after a week."""
    cookies = []
    if environment.holds_secret(request.query_params.getlist(environment.TOKEN)):
        # All ports of a host share their cookies, so each server names its own.
        where = "None; Secure; Partitioned" if _is_frame(request) else "Lax"
        cookies.append(f"mfd_link_{request.url.port}={environment.secret}; SameSite={where}")
    is_page = request.scope["method"] == "GET" and "text/html" in request.headers.get("accept", "")
    if is_page and kept.most_bytes():
        sent = request.cookies.get(environment.BROWSER_COOKIE)
        browser, age = sent if kept.is_id(sent) else kept.new_id(), 400 * 86400
        cookies.append(f"{environment.BROWSER_COOKIE}={browser}; Max-Age={age}; SameSite=Lax")
    return cookies
