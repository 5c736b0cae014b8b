"""The server's secret key, and the old ones that are still accepted while it is rotated."""

from django.conf import settings
from django.utils.crypto import salted_hmac


def secret_keys() -> list[str]:
    """The one in use comes first."""
    return [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]


def digests(purpose: str, value: str | bytes) -> list[bytes]:
    """One under each key, in that order. Hand out the first, and recognise any."""
    return [salted_hmac(purpose, value, secret, algorithm="sha256").digest() for secret in secret_keys()]
