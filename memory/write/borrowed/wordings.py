"""Keeping keyed prints of what a memory said, and finding them again anywhere in a message."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from accounts.models import Profile
from memory.models import Memory, Wording
from memory.recall.render import line_of
from memory.write.borrowed.words import words_of

# A shorter sentence ("Thank you.") is anybody's.
MIN_SENTENCE_WORDS = 3

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)


class Sighting(NamedTuple):
    """A range of a message's words, and the memories that once read so."""

    first: int
    stop: int
    subjects: frozenset[UUID]


class _Windows:
    """The rolling hash, modulo 2**64, of every run of words. One length costs one pass over an array."""

    def __init__(self, profile: Profile, words: Sequence[str]) -> None:
        keyed = {
            word: int.from_bytes(profile.fingerprint(b"word:" + word.encode())[:8]) for word in set(words)
        }
        values = np.array([keyed[word] for word in words], dtype=np.uint64)
        powers = np.full(len(words), _BASE, dtype=np.uint64).cumprod()
        self._sums = np.concatenate([np.zeros(1, dtype=np.uint64), (values * powers).cumsum()])
        self._shifts = np.full(len(words), _INVERSE, dtype=np.uint64).cumprod()

    def hashes(self, length: int) -> NDArray[np.uint64]:
        sums = self._sums[length:] - self._sums[:-length]
        hashes: NDArray[np.uint64] = sums * self._shifts[: len(sums)]
        return hashes


def _sieve(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (hashes >> np.uint64(40)).astype(np.int64)


def _print(profile: Profile, words: Sequence[str]) -> bytes:
    return profile.fingerprint(b"wording:" + " ".join(words).encode())


def keep_wordings(memory: Memory) -> None:
    """Print the text as the API gives it and as the context shows it, whole and by sentence."""
    profile = Profile.objects.get()
    runs: set[tuple[str, ...]] = set()
    for text in map(words_of, (memory.text, line_of(memory.text))):
        runs.add(tuple(text.words))
        runs.update(
            tuple(text.words[first:stop])
            for first, stop in text.sentences()
            if stop - first >= MIN_SENTENCE_WORDS
        )
    rows = [
        Wording(
            subject_id=memory.id,
            words=len(run),
            sieve=int(_sieve(_Windows(profile, run).hashes(len(run)))[0]),
            fingerprint=_print(profile, run),
        )
        for run in runs
        if run
    ]
    Wording.objects.bulk_create(rows, ignore_conflicts=True)


def sightings(profile: Profile, words: Sequence[str]) -> list[Sighting]:
    """Each place where the words are those of one of the current owner's memories, past or present."""
    hits = list(_sifted(profile, words))
    if not hits:
        return []
    # A message that repeats itself has many hits and few different ones.
    prints: dict[int, bytes] = {}
    for first, stop, rolled in hits:
        if rolled not in prints:
            prints[rolled] = _print(profile, words[first:stop])
    subjects: dict[bytes, frozenset[UUID]] = defaultdict(frozenset)
    for mark, subject in Wording.objects.filter(fingerprint__in=prints.values()).values_list(
        "fingerprint", "subject_id"
    ):
        subjects[bytes(mark)] |= {subject}
    return [
        Sighting(first, stop, found) for first, stop, rolled in hits if (found := subjects[prints[rolled]])
    ]


def _sifted(profile: Profile, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    sieves: dict[int, list[int]] = defaultdict(list)
    for length, sieve in Wording.objects.filter(words__lte=len(words)).values_list("words", "sieve"):
        sieves[length].append(sieve)
    if not sieves:
        return
    windows = _Windows(profile, words)
    for length, wanted in sieves.items():
        hashes = windows.hashes(length)
        for first in np.flatnonzero(np.isin(_sieve(hashes), wanted)).tolist():
            yield first, first + length, int(hashes[first])
