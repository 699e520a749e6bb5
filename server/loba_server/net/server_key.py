"""The server's key and its certificate, by which terminals know it at any address."""

import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from loba_protocol.tls import SERVER_NAME, fingerprint
from loba_server.config import KEY_FILE, HostError
from loba_server.storage.files import write_whole


class ServerKey(NamedTuple):
    context: ssl.SSLContext
    fingerprint: str


def stored_key(folder: Path) -> ServerKey:
    """The one in the data folder, or else a new one, which is put there."""
    path, context = folder / KEY_FILE, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version, context.num_tickets = ssl.TLSVersion.TLSv1_3, 0
    context.sni_callback = _only_for_our_name
    try:
        if not path.exists():
            write_whole(path, _new_key())
        context.load_cert_chain(path, password="")
        _, start, rest = path.read_text("ascii").partition(ssl.PEM_HEADER)
        certificate = ssl.PEM_cert_to_DER_cert(start + rest)
    except (ssl.SSLError, ValueError):
        raise HostError(
            f"{path} is damaged. Restore a copy, or delete it: terminals then take this for a new "
            "server, and their players have to be confirmed."
        ) from None
    except OSError as error:
        raise HostError(f"Cannot use {path}: {error.strerror}.") from None
    return ServerKey(context, fingerprint(certificate))


def _only_for_our_name(_connection: object, name: str | None, _context: object) -> int | None:
    """A browser that tries https:// must fail at once, and not warn of the certificate."""
    return None if name == SERVER_NAME else ssl.ALERT_DESCRIPTION_HANDSHAKE_FAILURE


def _new_key() -> bytes:
    # Only the first start pays for loading these.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, pem = ec.generate_private_key(ec.SECP256R1()), serialization.Encoding.PEM
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, SERVER_NAME)])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, tzinfo=UTC))
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
