from memory.embedding.embedder import embedder
from memory.models import Memory
from memory.recall.words import terms_of


def index(memory: Memory) -> None:
    """Derive what search needs from the text. It lives on the memory's row, and goes with it."""
    memory.embedding = embedder().embed(memory.text)
    memory.terms = terms_of(memory.text)
