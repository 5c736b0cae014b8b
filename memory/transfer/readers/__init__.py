"""Reading what other assistants export. Nothing here touches the database or the network."""

from collections.abc import Iterator
from typing import IO

from memory.transfer.readers.records import Limits, Record, Unreadable


def read(file: IO[bytes], limits: Limits | None = None) -> Iterator[Record]:
    """The records of a seekable file, always in the same order, so that a job can resume by position.

    Raises `Unreadable`, possibly after some records, and always if there was nothing to import.
    """
    raise Unreadable("unknown_format", "This file is in no format that can be imported.")
