"""Deriving what search needs from a memory's text. It all lives on the memory's row, and goes with it."""

from uuid import UUID

from accounts.models import Principal
from memory.embedding.chosen import chosen_embedder
from memory.embedding.embedder import builtin_embedder
from memory.embedding.endpoint import EmbedderDown
from memory.jobs.queue import JobKind, enqueue
from memory.models import Memory
from memory.recall.sparse import sparse, sparse_set
from memory.recall.topics import topics_of_memory
from memory.recall.words import Language, language_of, terms_of

BUILTIN_FIELDS = ("embedding", "terms", "lexicon", "topics")


def index(memory: Memory) -> None:
    """A write never fails for want of the operator's embedder: a worker adds that vector later."""
    index_builtin(memory)
    memory.custom_embedding = memory.embedded_by = None
    if chosen := chosen_embedder():
        try:
            (memory.custom_embedding,) = chosen.embed_texts([memory.text])
            memory.embedded_by = chosen.choice.id
        except EmbedderDown:
            embed_later(memory.owner_id)


def index_builtin(memory: Memory) -> None:
    model = builtin_embedder()
    memory.embedding = model.embed(memory.text)
    memory.terms = terms_of(memory.text)
    memory.lexicon = sparse_set(memory.terms)
    readable = language_of(memory.text, model.knows) != Language.OTHER_SCRIPT
    memory.topics = sparse(topics_of_memory(memory.embedding) if readable else {})


def embed_later(owner_id: UUID) -> None:
    organisation_id = Principal.objects.values_list("organisation_id", flat=True).get(id=owner_id)
    enqueue(JobKind.EMBED, owner_id, organisation_id=organisation_id, principal_id=owner_id)
