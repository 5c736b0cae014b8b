"""What a query asks for, in the forms that search and ranking need. It lives for one recall."""

import re
from dataclasses import dataclass, field

from memory.embedding.chosen import chosen_embedder
from memory.embedding.embedder import Vector, builtin_embedder
from memory.embedding.endpoint import EmbedderDown
from memory.models import EmbedderChoice
from memory.recall.topics import GENERAL, topics_of_request
from memory.recall.words import Language, language_of, terms_of

# The scan tells which terms a memory holds by the bits of two floats.
MAX_TERMS = 48
# A long message says what it wants at its start or its end, around whatever was pasted.
EDGE_WORDS, EDGE_TERMS = 40, 12
_WORD = re.compile(r"[^\W_]{3,}")


@dataclass(slots=True)
class Query:
    vector: Vector
    terms: list[str]
    language: Language
    # Terms from words that are not everyday ones: names, codes, jargon.
    distinctive: frozenset[str] = frozenset()
    topics: dict[str, float] = field(default_factory=dict)
    # From 0 to 1: how likely it is that nothing about the person bears on it.
    generality: float = 0.0
    # The operator's embedder and its vector, or else why they are missing.
    choice: EmbedderChoice | None = None
    custom_vector: Vector | None = None
    degraded: str = ""


def read_query(text: str) -> Query:
    gist, model = _gist(text), builtin_embedder()
    query = Query(model.embed(gist), [], language_of(gist, model.knows))
    if query.language == Language.ENGLISH:
        unusual = [word for word in set(_WORD.findall(text.casefold())) if not model.knows(word)]
        query.distinctive = frozenset(term for term in terms_of(" ".join(unusual)) if not model.knows(term))
        query.topics = topics_of_request(query.vector)
        query.generality = query.topics.pop(GENERAL, 0.0)
    query.terms = _telling(list(dict.fromkeys(terms_of(text))), query.distinctive)
    if chosen := chosen_embedder():
        try:
            query.custom_vector, query.choice = chosen.embed_query(gist), chosen.choice
        except EmbedderDown as error:
            query.degraded = error.code
    return query


def _gist(text: str) -> str:
    words = text.split()
    return text if len(words) <= 2 * EDGE_WORDS else " ".join(words[-EDGE_WORDS:] + words[:EDGE_WORDS])


def _telling(terms: list[str], distinctive: frozenset[str]) -> list[str]:
    if len(terms) <= MAX_TERMS:
        return terms
    middle = sorted(terms[EDGE_TERMS:-EDGE_TERMS], key=lambda term: (term not in distinctive, -len(term)))
    return [*terms[:EDGE_TERMS], *terms[-EDGE_TERMS:], *middle][:MAX_TERMS]
