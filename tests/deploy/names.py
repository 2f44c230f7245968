"""A stand-in for Docker's name service, which answers for `web` with every replica's address."""

import socket
import struct
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

HEADER_BYTES = 12
WEB_ADDRESSES = b"\x03web\x00\x00\x01\x00\x01"
ANSWER, NO_SUCH_NAME = 0x8580, 0x8583
NAME_AS_ASKED = 0xC000 | HEADER_BYTES


def reply(query, addresses):
    question = query[HEADER_BYTES : query.index(0, HEADER_BYTES) + 5]
    found = addresses if question == WEB_ADDRESSES else []
    header = query[:2] + struct.pack("!5H", ANSWER if found else NO_SUCH_NAME, 1, len(found), 0, 0)
    record = struct.pack("!3HIH", NAME_AS_ASKED, 1, 1, 0, 4)
    return header + question + b"".join(record + socket.inet_aton(address) for address in found)


@contextmanager
def name_service(addresses):
    """Yields its own address."""

    class Handler(BaseRequestHandler):
        def handle(self):
            query, channel = self.request
            channel.sendto(reply(query, addresses), self.client_address)

    with UDPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
