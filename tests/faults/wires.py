"""The network between a reader and the server: sound, lossy, or shared with a second device."""

import json
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException

from tests.faults.processes import PATIENCE

BROKEN = (OSError, HTTPException)


class Wire:
    """One reader's. `post` gives each body that was sent with the reply that came back for it, if any."""

    def __init__(self, port, patience=PATIENCE):
        self.port, self.patience = port, patience

    def send(self, stack, path, body):
        connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", self.port, self.patience)))
        content = body and json.dumps(body).encode()
        connection.request("POST" if body else "GET", path, content, {"Content-Type": "application/json"})
        return connection

    def exchange(self, path, body=None):
        with ExitStack() as stack, self.send(stack, path, body).getresponse() as response:
            return response.status, response.read()

    def together(self, path, *bodies):
        """Every request is on its way before any reply is read."""
        replies = [{} for _ in bodies]
        with ExitStack() as stack, suppress(*BROKEN, ValueError):
            connections = [self.send(stack, path, body) for body in bodies]
            for reply, connection in zip(replies, connections, strict=True):
                with connection.getresponse() as response:
                    reply |= json.loads(response.read()) | {"status": response.status}
        return list(zip(bodies, replies, strict=True))

    def post(self, path, body):
        return self.together(path, body)


class LossyWire(Wire):
    """Each request is cut off once sent, then loses its reply, then gets through behind a stale repeat."""

    def __init__(self, port):
        super().__init__(port)
        self.tries, self.delivered = 0, []
        self.replies_to_repeats = []

    def post(self, path, body):
        self.tries += 1
        if self.tries % 3 == 1:
            with ExitStack() as stack:
                self.send(stack, path, body)
            return [(body, {})]
        if self.tries % 3 == 2:
            self.exchange(path, body)
            return [(body, {})]
        if self.delivered:
            ((_, reply),) = self.together(*self.delivered[len(self.delivered) // 2])
            self.replies_to_repeats.append(reply)
        self.delivered.append((path, body))
        return self.together(path, body)


class SharedWire(Wire):
    """A second client sends each request at the same moment. At odd positions its trial differs."""

    def post(self, path, body):
        if body.get("position", 0) % 2 == 0:
            return self.together(path, body, body)
        # No score depends on the size shown, so either may win and the scores still match a calm run.
        rivals = [body, body | {"shown": [640, 360]}]
        return self.together(path, *(rivals if body["position"] % 4 == 1 else reversed(rivals)))
