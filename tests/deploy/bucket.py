"""A real S3 server on loopback, which keeps each bucket as a folder."""

import secrets
import socket

from tests.deploy.programs import program
from tests.support.services import Service


class S3(Service):
    def __init__(self, *buckets):
        self.buckets = buckets
        self.key, self.secret = secrets.token_hex(8), secrets.token_hex(16)

    def prepare(self):
        for name in self.buckets:
            (self.folder / "buckets" / name).mkdir(parents=True)

    def command(self):
        return [
            *(program("rclone"), "serve", "s3", "buckets", "--addr", f"127.0.0.1:{self.port}"),
            *("--auth-key", f"{self.key},{self.secret}"),
            *("--config", "rclone.conf", "--cache-dir", "cache"),
        ]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def settings(self, bucket):
        return {
            "POLYPSPOT_S3_BUCKET": bucket,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def objects(self, bucket, prefix):
        return {
            path.name: path.read_bytes() for path in (self.folder / "buckets" / bucket / prefix).iterdir()
        }
