"""The site, with the two things that WebKit's driver lacks: a log of script errors, and a narrow window."""

from urllib.parse import parse_qs

WATCH = b"""
const tell = (text) => navigator.sendBeacon("/watch/error", text);
addEventListener("error", (event) => tell(event.message ?? `not loaded: ${event.target.outerHTML}`), true);
addEventListener("unhandledrejection", (event) => tell(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => tell(`blocked: ${event.blockedURI}`));
"""


class Watcher:
    """Wraps a WSGI application."""

    def __init__(self, application):
        self.application = application
        self.errors = []

    def __call__(self, environ, start_response):
        status, headers, body = self.answer(environ)
        start_response(status, [*(headers | {"Content-Length": str(len(body))}).items()])
        return [body]

    def answer(self, environ):
        path = environ["PATH_INFO"]
        if path == "/watch/script":
            return "200 OK", {"Content-Type": "text/javascript"}, WATCH
        if path == "/watch/error":
            self.errors.append(environ["wsgi.input"].read().decode())
            return "200 OK", {}, b""
        if path == "/watch/window":
            link = parse_qs(environ["QUERY_STRING"])["link"][0]
            page = f'<!doctype html><body style="margin: 0"><iframe style="border: 0" src="{link}"></iframe>'
            return "200 OK", {"Content-Type": "text/html"}, page.encode()
        return self.watched(environ)

    def watched(self, environ):
        environ.pop("HTTP_ACCEPT_ENCODING", None)
        started = []
        response = self.application(environ, lambda *start: started.extend(start))
        try:
            body = b"".join(response)
        finally:
            response.close()
        status, headers = started[0], dict(started[1])
        if headers.get("Content-Type", "").startswith("text/html"):
            body = body.replace(b"<head>", b'<head><script src="/watch/script"></script>', 1)
            headers.pop("X-Frame-Options", None)
            policy = headers["Content-Security-Policy"]
            headers["Content-Security-Policy"] = policy.replace("ancestors 'none'", "ancestors 'self'")
        return status, headers, body
