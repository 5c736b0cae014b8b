"""Django's database cache, reading only plain values.

The stock one unpickles its rows. Whoever could write the database could then run code in the server, and
take the key that signs the audit log.
"""

import base64
import io
import pickle
from collections.abc import Iterable
from typing import Any, NoReturn

from django.core.cache.backends.db import DatabaseCache
from django.utils import timezone

from accounts.models import CacheEntry


class _PlainValues(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError("The cache holds only numbers, strings, lists and dicts.")


class PlainCache(DatabaseCache):
    def get_many(self, keys: Iterable[str], version: int | None = None) -> dict[str, Any]:
        wanted = {self.make_and_validate_key(key, version=version): key for key in keys}
        rows = CacheEntry.objects.filter(cache_key__in=wanted, expires__gte=timezone.now())
        return {
            wanted[row.cache_key]: _PlainValues(io.BytesIO(base64.b64decode(row.value))).load()
            for row in rows
        }
