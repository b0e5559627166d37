"""Say which certificate authorities the bot trusts, alike for its API calls and for git."""

import os
import ssl

import truststore

from bot.errors import CannotRun

CA_VARIABLE = "SSL_CERT_FILE"


def trusted_context() -> ssl.SSLContext:
    """Trust the system's authorities, and those in the file that `SSL_CERT_FILE` names."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if path := os.environ.get(CA_VARIABLE):
        try:
            context.load_verify_locations(path)
        except OSError:
            raise CannotRun(f"{CA_VARIABLE} names no readable file of PEM certificates.") from None
    return context


def git_trust() -> dict[str, str]:
    """Give the variables that make git trust the same file, since it may not read OpenSSL's."""
    path = os.environ.get(CA_VARIABLE)
    return {"GIT_SSL_CAINFO": path} if path else {}
