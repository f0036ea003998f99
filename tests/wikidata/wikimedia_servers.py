"""Real servers on loopback, and a proxy that can spoil their replies."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest
import requests
from project import SHARED

MEDIAWIKI = Path("/usr/share/mediawiki")


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"the outside data file {name} is not in ../shared/data")
    return SHARED / name


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, env=None):
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(1200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None, f"{command[0]} ended before it listened"
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


@contextmanager
def oxigraph(folder, turtle, *files):
    program = shutil.which("oxigraph", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    require(program, "oxigraph")
    (folder / "data.ttl").write_text(turtle, encoding="utf-8")
    store, port = ["--location", folder / "store"], free_port()
    load = [program, "load", "--lenient", *store, "--file", folder / "data.ttl", *files]
    loaded = subprocess.run(load, check=True, capture_output=True, text=True)
    assert "error" not in loaded.stderr.lower(), loaded.stderr
    with serving([program, "serve-read-only", *store, "--bind", f"127.0.0.1:{port}"], port):
        yield f"http://127.0.0.1:{port}/sparql"


@contextmanager
def mediawiki(folder, pages):
    require(MEDIAWIKI.exists() and shutil.which("php"), "MediaWiki (Debian: mediawiki, php-cli, php-sqlite3)")
    port, settings = free_port(), folder / "LocalSettings.php"
    env = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments, env=env):
        done = subprocess.run(["php", MEDIAWIKI / "maintenance" / script, *arguments], env=env, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr

    options = {"dbtype": "sqlite", "dbpath": folder / "db", "confpath": folder, "extensions": "TextExtracts"}
    options |= {"server": f"http://127.0.0.1:{port}", "pass": "only-for-this-test"}
    maintain("install.php", *(f"--{name}={value}" for name, value in options.items()), "Test", "Admin", env=None)
    with settings.open("a") as file:
        file.write(f"\n$wgPingback = false;\n$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}/cache';\n")
    dump = "".join(
        f"<page><title>{escape(title)}</title><revision><text>{escape(text)}</text></revision></page>"
        for title, text in pages.items()
    )
    (folder / "dump.xml").write_text(f"<mediawiki>{dump}</mediawiki>", encoding="utf-8")
    maintain("importDump.php", folder / "dump.xml")
    maintain("runJobs.php")
    maintain("rebuildtextindex.php")
    with serving(["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], port, env):
        yield f"http://127.0.0.1:{port}/api.php"


class Seen(NamedTuple):
    service: str
    params: dict
    agent: str


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: tuple = ()


class Proxy(ThreadingHTTPServer):
    """Serves /sparql and /api.php. `spoil(seen, forward)` may give a Reply in place of the real one."""

    def __init__(self, sparql, api):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = {"sparql": sparql, "api.php": api}
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        self.spoil = lambda seen, forward: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = url.query or self.rfile.read(int(self.headers["Content-Length"])).decode()
        seen = Seen(url.path.strip("/"), dict(parse_qsl(sent)), self.headers["User-Agent"])
        self.server.seen.append(seen)

        def forward():
            upstream, accept = self.server.upstream[seen.service], {"Accept": self.headers["Accept"]}
            real = requests.post(upstream, data=seen.params, headers=accept, timeout=60)
            return Reply(real.status_code, real.content, (("Content-Type", real.headers["Content-Type"]),))

        reply = self.server.spoil(seen, forward) or forward()
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(reply.body)} | dict(reply.headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    do_POST = do_GET

    def log_message(self, *arguments):
        """Keep the test output clean."""
