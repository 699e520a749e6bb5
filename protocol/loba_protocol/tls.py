"""TLS round the frames: bytes in, bytes out. A server is known by its certificate alone."""

import ssl
from contextlib import suppress
from hashlib import sha256

FIRST_BYTE = b"\x16"  # of any handshake. That of a plain frame is 0
SERVER_NAME = "loba.invalid"  # which no browser asks for
_RECORD_BYTES = 16384


def fingerprint(certificate: bytes) -> str:
    return sha256(certificate).hexdigest()


def client_context() -> ssl.SSLContext:
    """It takes any certificate, so its user must check `Tunnel.server_key` before any secret."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Tunnel:
    """Either end. After each `open`, send what `seal` gives."""

    __slots__ = ("_incoming", "_outgoing", "_tls", "ended", "ready")

    def __init__(self, context: ssl.SSLContext) -> None:
        serving = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self.ready = False  # the handshake is done
        self.ended = False  # the other end has said that nothing more will come
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(
            self._incoming, self._outgoing, serving, None if serving else SERVER_NAME
        )

    @property
    def server_key(self) -> str:
        return fingerprint(self._tls.getpeercert(binary_form=True) or b"")

    def open(self, received: bytes = b"") -> bytes:
        """What the other end has said. Raises `ssl.SSLError`, which is an `OSError`."""
        self._incoming.write(received)
        said = b""
        with suppress(ssl.SSLWantReadError):
            if not self.ready:
                self._tls.do_handshake()
                self.ready = True
            while self._incoming.pending and not self.ended:
                said += (record := self._tls.read(_RECORD_BYTES))
                self.ended = not record
        return said

    def seal(self, said: bytes = b"") -> bytes:
        if said:
            self._tls.write(said)
        return self._outgoing.read()
