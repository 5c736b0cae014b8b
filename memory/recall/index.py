"""Deriving what search needs from a memory's text. It all lives on the memory's row, and goes with it."""

from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID

from accounts.models import Principal
from memory.embedding.chosen import Chosen, chosen_embedder
from memory.embedding.embedder import Vector, builtin_embedder
from memory.embedding.endpoint import EmbedderDown
from memory.jobs.queue import JobKind, enqueue
from memory.models import Memory
from memory.recall.budget import count_tokens
from memory.recall.render import line_of
from memory.recall.sparse import sparse, sparse_set
from memory.recall.topics import topics_of_memory
from memory.recall.words import Language, language_of, terms_of
from tenancy.scope import memo

BUILTIN_FIELDS = ("embedding", "terms", "lexicon", "topics", "line_tokens")


def index(memory: Memory) -> None:
    """A write never fails for want of the operator's embedder: a worker adds that vector later."""
    index_builtin(memory)
    memory.custom_embedding = memory.embedded_by = None
    if chosen := chosen_embedder():
        try:
            memory.custom_embedding = _custom_vector(chosen, memory.text)
            memory.embedded_by = chosen.choice.id
        except EmbedderDown:
            embed_later(memory.owner_id)


def embed_ahead(texts: Iterable[str]) -> None:
    """Before the owner's lock is taken. `index` then finds the vectors in the memo."""
    chosen = chosen_embedder()
    for text in texts:
        builtin_embedder().embed(text)
        if chosen:
            with suppress(EmbedderDown):
                _custom_vector(chosen, text)


def _custom_vector(chosen: Chosen, text: str) -> Vector:
    kept, key = memo(), (chosen, text)
    if key not in kept:
        (kept[key],) = chosen.embed_texts([text])
    vector: Vector = kept[key]
    return vector


def index_builtin(memory: Memory) -> None:
    model = builtin_embedder()
    memory.embedding = model.embed(memory.text)
    memory.terms = terms_of(memory.text)
    memory.lexicon = sparse_set(memory.terms)
    memory.line_tokens = count_tokens(line_of(memory.text))
    readable = language_of(memory.text, model.knows) != Language.OTHER_SCRIPT
    memory.topics = sparse(topics_of_memory(memory.embedding) if readable else {})


def embed_later(owner_id: UUID) -> None:
    organisation_id = Principal.objects.values_list("organisation_id", flat=True).get(id=owner_id)
    enqueue(JobKind.EMBED, owner_id, organisation_id=organisation_id, principal_id=owner_id)
