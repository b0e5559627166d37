"""Spares the tests work whose result is the same each time."""

import gc
import os
import ssl
import sys
from functools import cache

from cryptography.hazmat.primitives import serialization


def avoid_repeated_work():
    """Call it before the bot is imported, since modules keep the functions that they import."""
    # Container images often switch bytecode off. Each process would then compile the bot again.
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Every test's bot would validate the same RSA key and parse the same root certificates.
    serialization.load_pem_private_key = cache(serialization.load_pem_private_key)
    ssl.create_default_context = cache(ssl.create_default_context)
    # By default the collector goes through all imported modules many times a second.
    gc.set_threshold(50_000)
