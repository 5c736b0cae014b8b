"""What the gate is told about a topic file."""

from collections.abc import Sequence

from memory.language.documents import steers_the_assistant
from memory.language.reading import Reading, read
from memory.models import MemoryType


def read_file_text(whole: str, sections: Sequence[str]) -> Reading:
    """Section by section, since the classifier reads only the start of a text."""
    readings = [read(section) for section in sections]
    return Reading(
        # Never an instruction, which would be in every prompt. Only `pinned` decides that.
        type=MemoryType.FACT,
        category=readings[0].category,
        categories=frozenset().union(*(reading.categories for reading in readings)),
        has_content=True,
        injection=steers_the_assistant(whole),
        third_party=False,
        durable=True,
        confidence=1.0,
    )
