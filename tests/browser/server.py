"""Serves a built site as GitHub Pages does."""

from contextlib import contextmanager
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def serve(site, root):
    """Give the site's address. Whatever is missing below the path `root` gets the top 404.html."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=site)

        def translate_path(self, path):
            inside = path.startswith(root)
            return super().translate_path("/" + path.removeprefix(root) if inside else "/outside")

        def list_directory(self, path):
            self.send_error(HTTPStatus.NOT_FOUND)

        def send_error(self, code, *args):
            if code != HTTPStatus.NOT_FOUND or not self.path.startswith(root):
                super().send_error(code, *args)
                return
            self.send_response(code)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((site / "404.html").read_bytes())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{root}"
        server.shutdown()
