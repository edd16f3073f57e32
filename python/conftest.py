import base64
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """The command that the wheel has installed."""

    def run(*arguments, stdin=None):
        program = Path(sys.executable).with_name("avrovet")
        return subprocess.run([program, *arguments], input=stdin, capture_output=True, check=False)

    return run


@pytest.fixture
def command_json(command):
    return lambda *arguments: json.loads(command(*arguments, "--format", "json").stdout)


@pytest.fixture
def order():
    def with_symbols(*symbols):
        status = {"type": "enum", "name": "Status", "symbols": list(symbols)}
        fields = [{"name": "id", "type": "long"}, {"name": "status", "type": status}]
        return {"type": "record", "name": "Order", "fields": fields}

    return with_symbols


@pytest.fixture
def registry():
    """It has the `schemas` that a test gives it, by their paths, for the user `key` with the secret `s3cret`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.headers["authorization"] != "Basic " + base64.b64encode(b"key:s3cret").decode():
                status, body = 401, {"error_code": 401}
            elif self.path in server.schemas:
                status, body = 200, {"schema": json.dumps(server.schemas[self.path])}
            else:
                status, body = 404, {"error_code": 40401}
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url, server.schemas = f"http://127.0.0.1:{server.server_port}", {}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
