"""Webhook receivers on loopback, and a certificate authority for them."""

import http.server
import ssl
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.paths.append(self.path)
        self.server.received.append((dict(self.headers), body))
        usual = 503 if self.path.endswith(tuple(self.server.down)) else 204
        answer = self.server.answers.pop(0) if self.server.answers else usual
        if callable(answer) and not (answer := answer(self)):
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        self.send_response(status)
        for name, value in {"location": "/elsewhere", **headers}.items():
            self.send_header(name, value)
        self.end_headers()


@contextmanager
def receiving(tls=None):
    """Each of its `answers` is a status, one with headers, or a function of the handler.

    When those run out it accepts, unless the path ends with one in `down`.
    """
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.received, server.paths, server.answers, server.down = [], [], [], set()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def private_authority(folder, host):
    """The authority's PEM file, and a server's context with its certificate for `host`."""
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer, now = x509.Name.from_rfc4514_string("CN=test authority"), datetime.now(UTC)

    def certificate(subject, holder, *extensions):
        period = (now - timedelta(days=1), now + timedelta(days=1))
        serial = x509.random_serial_number()
        builder = x509.CertificateBuilder(issuer, subject, holder.public_key(), serial, *period)
        for extension in extensions:
            builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
        return builder.sign(ca_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    # Python 3.13 insists on the key's usage and identifiers.
    root = certificate(
        issuer,
        ca_key,
        x509.BasicConstraints(ca=True, path_length=0),
        x509.KeyUsage(
            *[False] * 5,
            key_cert_sign=True,
            crl_sign=True,
            encipher_only=False,
            decipher_only=False,
        ),
        x509.SubjectKeyIdentifier.from_public_key(ca_key.public_key()),
    )
    leaf = certificate(
        x509.Name.from_rfc4514_string(f"CN={host}"),
        key,
        x509.SubjectAlternativeName([x509.DNSName(host)]),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(ca_key.public_key()),
    )
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "authorities").mkdir()
    (ca_file := folder / "authorities/ca.pem").write_bytes(root)
    (folder / "server.pem").write_bytes(leaf + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    return ca_file, context
