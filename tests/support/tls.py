"""A private certificate authority, and a certificate from it for a server on loopback."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


def private_authority(folder):
    """Returns the authority's PEM file, and a server's context for 127.0.0.1."""
    authority_key, server_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))

    def certificate(name, key, extension):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            x509.Name.from_rfc4514_string("CN=Test authority"),
            x509.Name.from_rfc4514_string(f"CN={name}"),
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=1),
            now + timedelta(days=1),
        )
        signed = builder.add_extension(extension, False).sign(authority_key, hashes.SHA256())
        return signed.public_bytes(PEM)

    authority, server = folder / "authority.pem", folder / "server.pem"
    authority.write_bytes(
        certificate("Test authority", authority_key, x509.BasicConstraints(True, None))
    )
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    key = server_key.private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    server.write_bytes(certificate("127.0.0.1", server_key, address) + key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(server)
    return authority, context
