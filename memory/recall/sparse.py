"""Terms and topics as pgvector's sparse vectors, whose inner product PostgreSQL works out in C."""

from collections.abc import Iterable, Mapping
from zlib import crc32

from pgvector import SparseVector

# The most that pgvector allows. Two of one owner's words all but never share a place.
DIMENSIONS = 1_000_000_000


def place_of(name: str) -> int:
    return crc32(name.encode()) % DIMENSIONS


def sparse(weights: Mapping[str, float]) -> SparseVector:
    return SparseVector({place_of(name): weight for name, weight in weights.items()}, DIMENSIONS)


def sparse_set(names: Iterable[str]) -> SparseVector:
    # PostgreSQL takes at most 16,000 elements, which only a raised limit on a memory's length could pass.
    return sparse(dict.fromkeys(list(dict.fromkeys(names))[:16_000], 1.0))
