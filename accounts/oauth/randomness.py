"""Secrets that are made at random."""

import secrets

from django.contrib.auth.hashers import PBKDF2PasswordHasher

ACCESS_PREFIX = "mso_"


class RandomSecretHasher(PBKDF2PasswordHasher):
    """For client secrets. They can't be guessed, and a slow hash would let any stranger spend the CPU."""

    algorithm = "random_secret"
    iterations = 1


def new_access_token(request: object) -> str:
    return ACCESS_PREFIX + secrets.token_urlsafe(32)


def new_refresh_token(request: object) -> str:
    return f"msr_{secrets.token_urlsafe(32)}"
