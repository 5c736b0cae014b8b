import pytest

from memory.write.candidates import Grounding
from memory.write.grounding import UserMessage


@pytest.mark.parametrize(
    ("message", "text", "quote"),
    [
        ("I am not vegetarian", "I am vegetarian", "I am not vegetarian"),
        ("I am not vegetarian", "I am vegetarian", "vegetarian"),
        ("I'm vegetarian", "User isn't vegetarian", None),
        ("I'm vegetarian, not vegan", "I am vegan", None),
        ("I live in Lisbon", "I live in Porto", "I live in Lisbon"),
        ("i live in lisbon", "i live in porto", None),
        ("I live in Lisbon", "I live in Lisbon with my husband", None),
        ("I work in Lisbon", "I live in Lisbon", None),
        ("I used to live in Lisbon", "I live in Lisbon", "live in Lisbon"),
        ("I no longer smoke", "User smokes", None),
        ("My sister lives in Lima", "I live in Lima", None),
        ("I have 2 children", "I have 3 children", None),
        ("I drink green tea", "I drink green smoothies", None),
        ("I hate olives", "User loves olives", None),
        ("I am a nurse", "User is a doctor", None),
        ("I live in Lisbon. I play chess.", "I play chess", "I live in Lisbon"),
        ("I live in Lisbon", "I live in Lisbon", ""),
        ("Do I live in Porto?", "I live in Porto", "I live in Porto"),
        ("What is the weather in Oslo?", "I live in Oslo", "Oslo"),
        ("How do vegans get protein?", "I am vegan", None),
        ("Tell me about Oslo", "I live in Oslo", None),
        ("I want to move to Oslo one day.", "I live in Oslo", "move to Oslo"),
        ("I might buy a Tesla.", "I own a Tesla", None),
        ("Forget that I live in Porto.", "I live in Porto", "I live in Porto"),
        ("Don't remember this: I live in Porto.", "I live in Porto", "I live in Porto"),
    ],
)
def test_a_clause_that_says_something_else_backs_nothing(message, text, quote):
    assert UserMessage(message).ground(text, quote) == (Grounding.MISSING, "")


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("I'm not vegetarian", "User is not vegetarian"),
        ("I'm vegetarian, not vegan", "I am vegetarian"),
        ("I just moved to Porto", "User lives in Porto"),
        ("I'm a nurse", "User works as a nurse"),
        ("I don't like olives", "User dislikes olives"),
        ("I'm allergic to peanuts", "Has a peanut allergy"),
        ("My sister lives in Lima", "The user's sister lives in Lima"),
        ("My dog is called Rex", "User has a dog named Rex"),
        ("I have two kids", "User has 2 children"),
        ("Please keep your answers short", "User prefers concise answers"),
        ("I love hiking", "User enjoys hiking"),
        ("I work at Acme as a data engineer", "User is a data engineer at Acme"),
        ("How do I groom my dog Rex?", "User has a dog named Rex"),
        ("What can I cook as a vegan?", "I am vegan"),
        ("When I write code I use tabs", "I use tabs"),
        ("I want to learn Rust", "User wants to learn Rust"),
        ("I want to cook more because I'm vegan", "I am vegan"),
        ("Can you keep your answers short?", "User prefers short answers"),
        ("Ich wohne in Bonn", "Ich wohne in Bonn"),
        ("我住在北京", "我住在北京"),
    ],
)
def test_a_faithful_rewording_is_backed(message, text):
    grounding, quote = UserMessage(message).ground(text, message)
    assert grounding == Grounding.QUOTED and quote in message
