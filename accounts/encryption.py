"""Secrets that must be read again, kept so that the database alone doesn't give them away."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def _cipher(purpose: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("encryption", purpose, algorithm="sha256").digest()))


def encrypt(text: str, purpose: str) -> str:
    return _cipher(purpose).encrypt(text.encode()).decode()


def decrypt(encrypted: str, purpose: str) -> str | None:
    """None if the server's secret key has changed since."""
    try:
        return _cipher(purpose).decrypt(encrypted).decode()
    except InvalidToken:
        return None
