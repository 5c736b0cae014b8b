from memory.embedding.chosen import check_embedder
from memory.embedding.embedder import builtin_embedder
from memory.recall.budget import count_tokens
from memory.recall.topics import topics_of_request


def warm_up() -> None:
    """Refuse the wrong embedder before serving, and load what the first recall would wait for."""
    check_embedder()
    topics_of_request(builtin_embedder().embed("Hello"))
    count_tokens("Hello")
