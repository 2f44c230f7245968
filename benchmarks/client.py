"""An HTTP/1.1 client that holds connections as a browser does.

The simulated readers share the server's cores, so it does no more than they need.
"""

import asyncio
import gzip
import json
from dataclasses import dataclass, field
from typing import Any

import httptools

MOST_CONNECTIONS = 6
PATIENCE_SECONDS = 15
# As many, and as long, as a phone's.
HEADERS = (
    "Connection: keep-alive\r\n"
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36\r\n"
    'sec-ch-ua: "Chromium";v="140", "Not=A?Brand";v="24"\r\n'
    "sec-ch-ua-mobile: ?1\r\n"
    'sec-ch-ua-platform: "Android"\r\n'
    "Accept: */*\r\n"
    "Sec-Fetch-Site: same-origin\r\n"
    "Sec-Fetch-Mode: cors\r\n"
    "Sec-Fetch-Dest: empty\r\n"
    "Accept-Encoding: gzip, deflate\r\n"
    "Accept-Language: en-GB,en;q=0.9\r\n"
)
# Each read is parsed before the next begins, so all connections can share it.
_buffer = memoryview(bytearray(2**18))


@dataclass
class Reply:
    """`length` counts the bytes received. Only text is kept: nobody looks at the images."""

    status: int = 0
    length: int = 0
    is_text: bool = False
    is_gzipped: bool = False
    parts: list[bytes] = field(default_factory=list)

    @property
    def body(self) -> bytes:
        received = b"".join(self.parts)
        return gzip.decompress(received) if self.is_gzipped else received


class Connection(asyncio.BufferedProtocol):
    """Carries one request at a time. The parser calls the methods whose names begin with `on_`."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.parser = httptools.HttpResponseParser(self)

    def send(self, request: bytes) -> asyncio.Future[Reply]:
        self.reply, self.received = Reply(), asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.received

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def connection_lost(self, error: Exception | None) -> None:
        if hasattr(self, "received") and not self.received.done():
            self.received.set_exception(error or ConnectionResetError())

    def get_buffer(self, sizehint: int) -> memoryview:
        return _buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.parser.feed_data(_buffer[:nbytes])

    def on_header(self, name: bytes, value: bytes) -> None:
        match name.lower():
            case b"content-encoding":
                self.reply.is_gzipped = value == b"gzip"
            case b"content-type":
                self.reply.is_text = value.startswith((b"text/", b"application/json"))

    def on_body(self, part: bytes) -> None:
        self.reply.length += len(part)
        if self.reply.is_text:
            self.reply.parts.append(part)

    def on_message_complete(self) -> None:
        self.reply.status = self.parser.get_status_code()
        if not self.parser.should_keep_alive():
            self.transport.close()
        if not self.received.done():
            self.received.set_result(self.reply)
        del self.reply, self.received


class Client:
    """One browser's connections to a port on loopback. Each stays open until the server closes it."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.idle: list[Connection] = []
        self.turns = asyncio.Semaphore(MOST_CONNECTIONS)

    async def request(self, path: str, body: Any = None, headers: str = "") -> Reply:
        """A GET, or with a body a POST of JSON. A failure raises OSError, of which TimeoutError is one."""
        head = f"{path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n{HEADERS}{headers}"
        if body is None:
            request = f"GET {head}\r\n"
        else:
            text = json.dumps(body)
            request = (
                f"POST {head}Content-Type: application/json\r\nContent-Length: {len(text)}\r\n\r\n{text}"
            )
        async with asyncio.timeout(PATIENCE_SECONDS), self.turns:
            connection = await self._connection()
            try:
                reply = await connection.send(request.encode())
            except BaseException:
                connection.transport.abort()
                raise
        self.idle.append(connection)
        return reply

    async def _connection(self) -> Connection:
        while self.idle:
            if not (connection := self.idle.pop()).transport.is_closing():
                return connection
        _, connection = await asyncio.get_running_loop().create_connection(Connection, "127.0.0.1", self.port)
        return connection

    def close(self) -> None:
        for connection in self.idle:
            connection.transport.close()
