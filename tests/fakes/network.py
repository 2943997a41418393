"""What lies between sift and the fake server: a relay that can be a proxy, use TLS or go wrong."""

import contextlib
import select
import socket
import socketserver
import ssl
import subprocess
import threading


class Relay(socketserver.ThreadingTCPServer):
    """Passes every connection to one loopback port, whatever host a proxy request names."""

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, port, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port, self.tls = port, tls
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.openings = []  # the first bytes of each connection
        self.logins = []
        self.swallowed = []
        self.drip = None  # the start of a reply that then never ends
        self.hung_up = threading.Semaphore(0)  # released when a client leaves a dripping reply
        self.era = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.drip = None
        self.shutdown()
        self.server_close()

    def forget_connections(self):
        """As a NAT does: those now open swallow what they are sent, and new ones work."""
        self.era += 1


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client, era = self.server, self.request, self.server.era
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            if relay.tls:
                client = stack.enter_context(relay.tls.wrap_socket(client, server_side=True))
            relay.openings.append(first := client.recv(65536))
            if relay.drip:
                return self._drip(client)
            server = stack.enter_context(socket.create_connection(("127.0.0.1", relay.port)))
            server.sendall(self._greet(client, first))
            self._pass_on(client, server, era)
        return None

    def _greet(self, client, first):
        """Answers as whichever kind of proxy the client expects. Returns what to pass on."""
        if first.startswith(b"CONNECT"):
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            return b""
        if first.startswith(b"\x05"):
            client.sendall(b"\x05" + first[-1:])
            if first.endswith(b"\x02"):
                self.server.logins.append(client.recv(600))
                client.sendall(b"\x01\x00")
            client.recv(600)
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            return b""
        return _without_host(first)

    def _pass_on(self, client, server, era):
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
            if era < self.server.era:
                self.server.swallowed.append(data)
            elif source is client:
                server.sendall(_without_host(data))
            else:
                client.sendall(data)

    def _drip(self, client):
        with contextlib.suppress(OSError):
            client.sendall(self.server.drip)
            while self.server.drip:
                if select.select([client], [], [], 0.02)[0] and not client.recv(65536):
                    break
                client.sendall(b"x")
        self.server.hung_up.release()


def _without_host(data):
    """A request to a proxy names a whole URL, and one to a server only its path."""
    method, _, rest = data.partition(b" http://")
    return method + b" /" + rest.partition(b"/")[2] if rest and method.isalpha() else data


def self_signed(folder):
    """A certificate for 127.0.0.1, and a server's context that presents it."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, context
