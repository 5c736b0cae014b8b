"""Acting in the past. Audit events can't be changed afterwards, so they must be written with their date."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, tzinfo
from unittest.mock import patch

from django.utils import timezone


@contextmanager
def as_of(moment: datetime) -> Iterator[None]:
    """In this thread, Django's clock runs on from the moment."""
    shift, thread = moment - timezone.now(), threading.get_ident()

    class StandIn(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, datetime)

        def now(cls, tz: tzinfo | None = None) -> datetime:
            return datetime.now(tz) + shift if threading.get_ident() == thread else datetime.now(tz)

    # Models hold `timezone.now` itself as a default, so what is replaced is the class that it asks.
    with patch("django.utils.timezone.datetime", StandIn("datetime", (), {})):
        yield
