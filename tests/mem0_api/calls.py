"""Short forms of what the tests ask mem0's client again and again."""

from contextlib import contextmanager

import pytest

from tests.cast import run_jobs

ADA = {"user_id": "ada"}


def keep(client, text, user_id="ada", **options):
    (result,) = client.add(text, user_id=user_id, infer=False, **options)["results"]
    return result["id"]


def event_of(client, added):
    """The client has no method for this. mem0's own tools poll the same way."""
    return client.client.get(f"/v1/event/{added['event_id']}/").raise_for_status().json()


def tell(client, messages, **options):
    added = client.add(messages, **ADA, **options)
    run_jobs()
    return event_of(client, added)


def texts(answer):
    return sorted(each["memory"] for each in answer["results"])


def listed(client, *conditions, **options):
    return texts(client.get_all(filters={"AND": [ADA, *conditions]}, **options))


@contextmanager
def refused(status, code=None, match=None):
    from mem0.exceptions import MemoryError as Mem0Error

    with pytest.raises(Mem0Error, match=match) as raised:
        yield
    assert raised.value.debug_info["status_code"] == status, raised.value.details
    assert code in (None, raised.value.details["code"])
