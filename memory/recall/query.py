"""What a query asks for, in the forms that search and ranking need. It lives for one recall."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from memory.embedding.chosen import chosen_embedder
from memory.embedding.embedder import Vector, builtin_embedder
from memory.embedding.endpoint import EmbedderDown
from memory.models import EmbedderChoice
from memory.recall.meaning import gist_of, meaning_of
from memory.recall.topics import GENERAL
from memory.recall.words import Language, language_of, terms_of

# The census tells which terms a memory holds by the bits of two floats.
MAX_TERMS = 48
# Of a longer query, this many are kept from each end.
EDGE_TERMS = 12
_WORD = re.compile(r"[^\W_]{3,}")


class Words(NamedTuple):
    gist: str
    terms: list[str]
    language: Language
    # Terms from words that are not everyday ones: names, codes, jargon.
    distinctive: frozenset[str]


@dataclass(slots=True)
class Query:
    vector: Vector
    terms: list[str]
    language: Language
    distinctive: frozenset[str]
    topics: dict[str, float] = field(default_factory=dict)
    # From 0 to 1: how likely it is that nothing about the person bears on it.
    generality: float = 0.0
    # The operator's embedder and its vector, or else why they are missing.
    choice: EmbedderChoice | None = None
    custom_vector: Vector | None = None
    degraded: str = ""


def words_of(text: str) -> Words:
    gist, knows = gist_of(text), builtin_embedder().knows
    language, distinctive = language_of(gist, knows), frozenset[str]()
    if language == Language.ENGLISH:
        unusual = [word for word in set(_WORD.findall(text.casefold())) if not knows(word)]
        distinctive = frozenset(term for term in terms_of(" ".join(unusual)) if not knows(term))
    return Words(gist, _telling(list(dict.fromkeys(terms_of(text))), distinctive), language, distinctive)


def query_of(words: Words) -> Query:
    meaning = meaning_of(words.gist)
    query = Query(meaning.vector, words.terms, words.language, words.distinctive)
    if query.language == Language.ENGLISH:
        query.topics = dict(meaning.topics)
        query.generality = query.topics.pop(GENERAL, 0.0)
    if chosen := chosen_embedder():
        try:
            query.custom_vector, query.choice = chosen.embed_query(words.gist), chosen.choice
        except EmbedderDown as error:
            query.degraded = error.code
    return query


def _telling(terms: list[str], distinctive: frozenset[str]) -> list[str]:
    if len(terms) <= MAX_TERMS:
        return terms
    middle = sorted(terms[EDGE_TERMS:-EDGE_TERMS], key=lambda term: (term not in distinctive, -len(term)))
    return [*terms[:EDGE_TERMS], *terms[-EDGE_TERMS:], *middle][:MAX_TERMS]
