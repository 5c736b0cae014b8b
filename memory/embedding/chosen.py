"""The operator's embedder, checked against the one that the database's vectors were made with."""

import logging
import time
from collections.abc import Sequence
from enum import StrEnum
from functools import cache

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction

from accounts.models import Organisation
from audit import log as audit
from audit.models import Event
from memory.embedding import calibration
from memory.embedding.configured import EmbedAll, configured_name, load_configured
from memory.embedding.download import ModelUnavailable
from memory.embedding.embedder import Vector
from memory.embedding.endpoint import EmbedderDown
from memory.events import MemoryEvent
from memory.models import EmbedderChoice
from tenancy.actor import Actor
from tenancy.statements import run

logger = logging.getLogger(__name__)

PROBE = "I keep a small notebook of the birds that visit our garden in winter."
# Processors differ a little in int8 arithmetic, and two models differ far more than this.
SAME_MODEL = 0.97
# A memory's two vectors must fit in one of PostgreSQL's pages.
MAX_DIMENSIONS = 3072
REST_SECONDS = 5.0
CHECK_EVERY_SECONDS = 60.0
_WAY_OUT = "Run `memsteward reembed` with these settings to change over, or put the earlier ones back."


class EmbedderEvent(StrEnum):
    CHANGED = "embedder.changed"


class WrongModel(EmbedderDown):
    code = "embedder_mismatch"


class Chosen:
    """After a failure it is left alone for a moment, so that requests don't each wait for a timeout."""

    def __init__(self, choice: EmbedderChoice, embed_all: EmbedAll) -> None:
        self.choice = choice
        self._embed_all = embed_all
        self._trusted_until = self._resting_until = 0.0
        self._failure: type[EmbedderDown] = EmbedderDown

    def embed_query(self, query: str) -> Vector:
        return self._embed(_prefixed(settings.EMBEDDER_QUERY_PREFIX, [query]))[0]

    def embed_texts(self, texts: Sequence[str]) -> list[Vector]:
        return self._embed(_prefixed(settings.EMBEDDER_TEXT_PREFIX, texts))

    def check(self) -> None:
        """An endpoint can be given another model at any time, and its vectors would then be noise."""
        if not _is_same(self._embed_all([PROBE])[0], self.choice.probe):
            raise WrongModel("it is not the model that the stored vectors were made with")
        self._trusted_until = time.monotonic() + CHECK_EVERY_SECONDS

    def _embed(self, texts: Sequence[str]) -> list[Vector]:
        if time.monotonic() < self._resting_until:
            raise self._failure("it failed a moment ago")
        try:
            if time.monotonic() >= self._trusted_until:
                self.check()
            vectors = self._embed_all(texts)
            if len(vectors[0]) != len(self.choice.probe):
                raise WrongModel(f"it gave {len(vectors[0])} dimensions, not {len(self.choice.probe)}")
        except EmbedderDown as error:
            self._failure, self._trusted_until = type(error), 0.0
            self._resting_until = time.monotonic() + REST_SECONDS
            logger.error("Recall is doing without its embedder: %s", str(error))
            raise
        return vectors


def _prefixed(prefix: str, texts: Sequence[str]) -> list[str]:
    return [f"{prefix} {text}" if prefix else text for text in texts]


def _is_same(vector: Vector | list[float], probe: list[float]) -> bool:
    return len(vector) == len(probe) and float(np.dot(vector, probe)) >= SAME_MODEL


def current_choice() -> EmbedderChoice | None:
    return EmbedderChoice.objects.order_by("id").last()


def matching_choice() -> EmbedderChoice | None:
    """The database's embedder, or None for the built-in one. Refuses settings that name another."""
    choice, name = current_choice(), configured_name()
    stored = choice.name if choice else ""
    if stored != name:
        raise ImproperlyConfigured(
            f"Embedder mismatch: the memories were embedded with {stored or 'the built-in model'}, but "
            f"MEMSTEWARD_EMBEDDER asks for {name or 'the built-in model'}. {_WAY_OUT}"
        )
    return choice if name else None


@cache
def chosen_embedder() -> Chosen | None:
    """None while search uses the built-in model. A process keeps the answer until it is restarted."""
    choice = matching_choice()
    return Chosen(choice, load_configured()) if choice else None


def check_embedder() -> None:
    """For a process that is starting. An endpoint that is down doesn't stop it; the wrong model does."""
    try:
        if settings.EMBEDDER and current_choice() is None and not _has_had_memories():
            choose_configured()
        if chosen := chosen_embedder():
            chosen.check()
    except WrongModel as error:
        raise ImproperlyConfigured(f"Embedder mismatch: {error}. {_WAY_OUT}") from None
    except EmbedderDown as error:
        logger.error("The embedder is down: %s", str(error))
    except ModelUnavailable as error:
        raise ImproperlyConfigured(str(error)) from None


def _has_had_memories() -> bool:
    return Event.objects.filter(action=MemoryEvent.CREATED).exists()


def choose_configured() -> None:
    """Record the embedder in the settings as the database's, unless it is that already."""
    wanted = EmbedderChoice(name=configured_name(), probe=[])
    if wanted.name:
        _measure(wanted)
    with transaction.atomic():
        # Processes that start together must end up with one choice between them.
        run("SELECT pg_advisory_xact_lock(hashtext('memsteward.embedder'))", [])
        current = current_choice() or EmbedderChoice(name="", probe=[])
        if current.name != wanted.name or (wanted.name and not _is_same(wanted.probe, current.probe)):
            wanted.save()
            for organisation_id in Organisation.objects.values_list("id", flat=True):
                actor = Actor.operator(organisation_id)
                audit.record(EmbedderEvent.CHANGED, actor=actor, dimensions=len(wanted.probe))
    chosen_embedder.cache_clear()


def _measure(choice: EmbedderChoice) -> None:
    embed_all = load_configured()
    try:
        (probe,) = embed_all([PROBE])
        choice.gain, choice.offset = calibration.scale_of(
            embed_all(_prefixed(settings.EMBEDDER_QUERY_PREFIX, list(calibration.PAIRS))),
            embed_all(_prefixed(settings.EMBEDDER_TEXT_PREFIX, list(calibration.PAIRS.values()))),
        )
    except EmbedderDown as error:
        raise ModelUnavailable(f"The embedder can't be used: {error}.") from None
    if len(probe) > MAX_DIMENSIONS:
        raise ModelUnavailable(
            f"The embedder gives {len(probe):,} dimensions, and the limit is {MAX_DIMENSIONS:,}. "
            "MEMSTEWARD_EMBEDDER_DIMENSIONS asks an endpoint for fewer."
        )
    choice.probe = probe.tolist()
