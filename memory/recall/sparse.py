"""Terms and topics as pgvector's sparse vectors, whose inner product PostgreSQL works out in C."""

import struct
from collections.abc import Iterable, Mapping
from zlib import crc32

from pgvector import SparseVector

from tenancy.wire import Packed

# The most that pgvector allows. Two of one owner's words all but never share a place.
DIMENSIONS = 1_000_000_000


def place_of(name: str) -> int:
    return crc32(name.encode()) % DIMENSIONS


def sparse(weights: Mapping[str, float]) -> SparseVector:
    return SparseVector({place_of(name): weight for name, weight in weights.items()}, DIMENSIONS)


def packed(weights: Mapping[str, float]) -> Packed:
    """The same as a statement's value: dimensions, count and a spare word, then places and weights."""
    by_place = {place_of(name): weight for name, weight in weights.items() if weight}
    places, count = sorted(by_place), len(by_place)
    values = map(by_place.__getitem__, places)
    return Packed(struct.pack(f">{3 + count}i{count}f", DIMENSIONS, count, 0, *places, *values))


def sparse_set(names: Iterable[str]) -> SparseVector:
    # PostgreSQL takes at most 16,000 elements, which only a raised limit on a memory's length could pass.
    return sparse(dict.fromkeys(list(dict.fromkeys(names))[:16_000], 1.0))
