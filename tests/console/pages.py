"""Every signed-in page, from the URL conf, and the rows that fill them. A new page is swept as it is added.

A page with an id in its route needs a line in MAKERS, and one that lists a new kind of row a line in FILLERS.
"""

import re
import uuid

from django.urls import URLResolver, get_resolver

from memory.views.base import ConsoleView

PARAMETER = re.compile(r"<[^>]+>")
AWKWARD = [
    'I like <img src=x onerror="document.title=1"> & </textarea><b>bold</b> {{ 7 }}',
    "أسكن في القاهرة وأحب الشاي",
    "w" * 2000,
]
AWKWARD_NAME = "<i>" + "p" * 190

# How to make the thing that an id names, by the part of the route before the id.
MAKERS = {
    "memories": lambda person: person.remember("I live in Lisbon")["id"],
    "proposals": lambda person: person.propose({"text": "I have diabetes"})["pending"][0],
}

# Each adds a row to some page, given the person, the ids that MAKERS gave, and a word not used before.
FILLERS = [
    lambda person, ids, word: person.remember(f"I own a boat called {word}", scope=word),
    lambda person, ids, word: person.propose({"text": f"I take {word} for my asthma"}),
    lambda person, ids, word: person.say("I live in Lisbon.", conversation_id=word),
    lambda person, ids, word: person.retrieve("where do I live?", conversation_id=word),
    lambda person, ids, word: person.token(),
]


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, getattr(pattern.callback, "view_class", None)


PAGES = [route for route, view in routes() if view and issubclass(view, ConsoleView) and hasattr(view, "get")]


def subject_of(route):
    return route.partition("/<")[0].removeprefix("/")


def make_subjects(person):
    return {name: make(person) for name, make in MAKERS.items()}


def paths_for(ids):
    return [PARAMETER.sub(ids[subject_of(route)], route) if "<" in route else route for route in PAGES]


def add_rows(person, ids):
    word = uuid.uuid4().hex[:6]
    for fill in FILLERS:
        fill(person, ids, word)
