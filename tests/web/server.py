"""A plain file server, on loopback."""

import http.server
import threading
from pathlib import Path
from typing import Any


class Quiet(http.server.ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser hangs up on a download that it gives up."""


def listen(handler: type[http.server.BaseHTTPRequestHandler]) -> str:
    """Serves until the process ends, and returns the address."""
    listener = Quiet(("127.0.0.1", 0), handler)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{listener.server_port}"


class Server:
    """Serves the folder until the process ends. `headers` go with every answer."""

    def __init__(self, folder: Path, headers: dict[str, str] | None = None) -> None:
        self.asked: list[str] = []
        # Until `flowing` is set, a wasm file gets its headers and no more.
        self.flowing = threading.Event()
        self.flowing.set()
        server = self

        class Files(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments: Any) -> None:
                super().__init__(*arguments, directory=str(folder))

            def end_headers(self) -> None:
                server.asked.append(self.path)
                for name, value in (headers or {}).items():
                    self.send_header(name, value)
                super().end_headers()
                if self.path.endswith(".wasm"):
                    server.flowing.wait()

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self.address = listen(Files)
