import pytest

from memory.embedding.embedder import builtin_embedder
from memory.language.change.claims import claim_of
from memory.language.change.comparison import Relation, compare

CASES = {
    Relation.SAME: [
        ("I'm allergic to sesame", "I have a sesame allergy"),
        ("My hamster is called Pip", "I have a hamster named Pip"),
        ("User works at Fiskars", "I work for Fiskars"),
        ("I moved to Pisa", "I live in Pisa"),
        ("I write tests with pytest", "I use pytest for testing"),
    ],
    Relation.REPLACES: [
        ("i live in gdansk", "i moved to lodz"),
        ("I live in Tromsø.", "I moved to Évora."),
        ("I work at Fiskars", "I work at Wolt now"),
        ("I like liquorice", "I don't like liquorice"),
        ("My favourite tree is the oak", "My favourite tree is the rowan"),
        ("I vape", "I quit vaping"),
    ],
    Relation.MAYBE_REPLACES: [
        ("My aunt lives in Bari", "My aunt lives in Pisa"),
        ("I live in Bari", "I'm moving to Pisa next year"),
        ("I prefer rice to pasta", "I prefer pasta to rice"),
        ("Maya lives in Bari", "Maya moved to Pisa"),
        ("Łucja lives in Bari", "Łucja moved to Pisa"),
        ("My name is Ana", "My name is hard to pronounce"),
        ("I live in Bari", "I moved to Pisa as a student"),
    ],
    Relation.MAYBE_SAME: [("I have a cat", "I foster cats"), ("I speak German", "I am German")],
    Relation.UNRELATED: [
        ("I live in Bari", "I live in Italy"),
        ("I live in Bari", "I used to live in Pisa"),
        ("I live in Quillford", "I row for Quillford"),
        ("I work at Tesla", "I drive a Tesla"),
        ("I sing in a choir", "I conduct a choir"),
        ("I live in Bari", "We moved to Kubernetes"),
        ("I live in Bari", "I moved to Jira"),
        ("I live in Bari", "Émile lives in Pisa"),
        ("I drive a Golf", "I drive the kids to school"),
        ("I like plums", "I like pears"),
        ("I like plums", "My uncle likes plums"),
        ("Maya is Tom's coach", "Tom is Maya's coach"),
        ("Maya enjoys painting sunsets", "Maya started painting portraits"),
        ("Я живу в Риге", "Я живу в Праге"),
    ],
}


@pytest.mark.parametrize(
    ("old", "new", "relation"), [(*pair, each) for each in CASES for pair in CASES[each]]
)
def test_statements_are_compared_by_structure(old, new, relation):
    assert compare(claim_of(old), claim_of(new), builtin_embedder().embed) == relation
