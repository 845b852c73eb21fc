"""A stand-in for the Hugging Face hub on loopback, which serves the files of one folder."""

import hashlib
import http.server
import select
import socket
import socketserver
import threading

REVISION = "1" * 40


class Hub(http.server.ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.address = folder, f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # Each is a method and a file's name.
        self.tokens = set()  # Each Authorization header that it has seen.
        self.private = False
        self.cut_short = False
        self.flowing = threading.Event()  # While it is clear, a download stalls halfway.
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *exception):
        self.flowing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *arguments):
        pass  # Clients are killed in mid-download.


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        hub.requests.append((self.command, name))
        hub.tokens.add(token := self.headers["Authorization"])
        if hub.private and not token:
            return self.send_error(401)
        if not (hub.folder / name).is_file():
            return self.send_error(404)
        body = (hub.folder / name).read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2])
            hub.flowing.wait()
            if not hub.cut_short:
                self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


class Socks(socketserver.ThreadingTCPServer):
    """A SOCKS 5 proxy on loopback. Whatever a client asks for, it gets the hub."""

    daemon_threads = True

    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.hub, self.port, self.used = hub, self.server_address[1], False
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        client, self.server.used = self.request, True
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):  # No password; connected.
            client.recv(512)
            client.sendall(answer)
        with socket.create_connection(self.server.hub.server_address) as hub:
            while True:
                source = select.select([client, hub], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (hub if source is client else client).sendall(data)
