"""What must hold for any bytes at all. The property tests and the fuzzer both check it."""

import io
from dataclasses import astuple
from datetime import datetime, timedelta

from memory.transfer.readers import read
from memory.transfer.readers.records import MB, Conversation, Limits, Note, OwnMemory, Unreadable

LIMITS = Limits(unpacked_bytes=4 * MB, entries=50, message_characters=500)


def check_reading(data):
    """Any exception but `Unreadable` escapes."""
    records = []
    try:
        for record in read(io.BytesIO(data), LIMITS):
            records.append(record)
    except Unreadable as error:
        _check_value(error.message)
    else:
        assert any(isinstance(record, Conversation | Note | OwnMemory) for record in records)
    progress = [0, *(record.progress for record in records), 1]
    assert progress == sorted(progress)
    for record in records:
        assert record.received >= record.counted >= 0
        _check_value(astuple(record))
    return records


def _check_value(value):
    """PostgreSQL can store it."""
    if isinstance(value, tuple):
        for inner in value:
            _check_value(inner)
    elif isinstance(value, str):
        assert b"\0" not in value.encode()
    elif isinstance(value, datetime):
        assert value.utcoffset() == timedelta(0)
