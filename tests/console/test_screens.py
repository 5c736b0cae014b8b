"""The edges of each screen, with no browser."""

import re
from datetime import timedelta
from enum import StrEnum

import httpx
import pytest
from django.db import transaction
from django.utils import timezone

from audit import log as audit
from memory.views import activity, memories
from tests.cast import run_jobs, tables_holding
from tests.console.pages import make_conflict
from tests.console.visitors import fields_of, portal_link, signed_in


def post(console, path, **fields):
    token = fields_of(console.get("/memories"), "/sign-out")
    return console.post(path, {**token, **fields}, follow=True)


def listed(page):
    return re.findall(r'<a class="plain" href="[^"]+">([^<]+)', page.text)


def test_each_filter_narrows_the_list(console, owner):
    owner.say("I live in Lisbon.", channel="slack", occurred_at="2020-03-03T10:00:00Z")
    (lisbon,) = owner.texts()
    owner.remember("I am vegetarian", type="preference", scope="Atlas")
    for query, expected in {
        "type=preference": ["I am vegetarian"],
        "category=food": ["I am vegetarian"],
        "project=Atlas": ["I am vegetarian"],
        "project=+": [lisbon],
        "channel=slack": [lisbon],
        "since=2020-03-03&until=2020-03-03": [lisbon],
        "since=2020-03-04": ["I am vegetarian"],
        "status=expired": [],
        "since=0001-01-01": [],
        "type=nonsense": [],
    }.items():
        assert listed(console.get(f"/memories?{query}")) == expected, query


def test_a_search_finds_half_a_word_in_my_memories_and_pages_through_all(
    console, owner, colleague, monkeypatch
):
    monkeypatch.setattr(memories, "PAGE_SIZE", 2)
    texts = [f"I own a Zanzibarian {thing}" for thing in ("chest", "door", "rug")]
    for text in texts:
        owner.remember(text)
    colleague.remember("I own a Zanzibarian boat")
    pages = [listed(post(console, "/memories/search", q="nzibar", page=number)) for number in (1, 2)]
    assert sorted(pages[0] + pages[1]) == texts


def test_a_search_knows_the_labels_on_a_row_and_puts_what_is_in_use_first(console, owner):
    owner.remember("I live in Porto")
    owner.remember("I moved to Lisbon")
    owner.remember("My sister is called Ines")
    owner.remember("We write in Rust", scope="Atlas")

    def found(words):
        return listed(post(console, "/memories/search", q=words))

    assert found("where do I live?")[:2] == ["I moved to Lisbon", "I live in Porto"]
    assert "My sister is called Ines" in found("Friends")
    assert found("atlas") == ["We write in Rust"]


def test_trying_a_question_gives_the_true_reason_for_each_answer(console, owner, company):
    make_conflict(owner, "I drive a van", "I have no car")
    owner.expect(200, "PATCH", f"/v1/memory/{owner.items('/v1/memory')[0]['id']}", {"pinned": True})
    answer = post(console, "/try/ask", question="capital of Peru", budget=512).text
    assert answer.count("You pinned it") == answer.count("At odds with one that is given") == 1

    company.admin().expect(200, "PATCH", "/v1/admin/policy", {"enabled": False})
    answer = post(console, "/try/ask", question="what do I drive?", budget=512).text
    assert "Nothing. Your organisation has turned memory off" in answer


def test_a_selection_deletes_only_my_own_and_leaves_no_text(console, owner, colleague):
    owner.remember("I live in Lisbon")
    asking = post(console, "/memories/selection", all="true")
    stolen = fields_of(asking, "/memories/selection/delete")
    post(signed_in(portal_link(colleague)), "/memories/selection/delete", packed=stolen["packed"], count=1)
    assert "Tick the memories" in post(console, "/memories/selection", all="true", type="nonsense").text
    assert post(console, "/memories/selection/delete", packed="é", count=1).status_code == 400
    assert owner.texts() == ["I live in Lisbon"]
    console.submit(asking, "/memories/selection/delete")
    run_jobs()
    assert tables_holding("Lisbon") == set()


def test_details_and_going_back_never_overwrite_a_newer_change(console, owner):
    ends = (timezone.now() + timedelta(days=2)).isoformat()
    memory = owner.remember("I live in Lisbon", expires_at=ends)
    path = f"/memories/{memory['id']}"
    opened = console.get(path)
    owner.patch(f"/v1/memory/{memory['id']}", {"text": "I live in Faro"})
    page = console.submit(opened, path, type="fact", scope="Move")
    assert page.status_code == 409 and fields_of(page, path)["scope"] == "Move"
    assert "changed after you opened it" in post(console, f"{path}/revert", number=1, version=1).text
    console.submit(page, path, type="fact")
    (now,) = owner.items("/v1/memory")
    assert (now["text"], now["scope"], now["expires_at"]) == ("I live in Faro", "Move", memory["expires_at"])


def test_going_back_passes_the_gate(console, owner):
    memory = owner.remember("I have diabetes")
    owner.patch(f"/v1/memory/{memory['id']}", {"text": "I avoid sugar"})
    owner.change_settings(blocked_categories=["health"])
    assert "Not saved" in post(console, f"/memories/{memory['id']}/revert", number=1, version=2).text
    assert owner.texts() == ["I avoid sugar"]


def test_a_refused_rewording_keeps_what_was_typed(console, owner):
    (proposal,) = owner.propose({"text": "I have diabetes"})["pending"]
    path, typed = f"/proposals/{proposal}/confirm", "My password is hunter2-Xk91!"
    page = console.submit(console.get("/inbox"), path, text=typed)
    assert page.status_code == 422 and fields_of(page, path)["text"] == typed


def test_try_it_works_without_scripts(console):
    page = console.fill("/try", text="I live in Lisbon.")
    assert page["Refresh"] == "1"
    run_jobs()
    page = console.get(page.redirect_chain[-1][0])
    assert "Kept" in page.text and "Refresh" not in page
    assert "Bears on the question" in console.submit(page, "/try/ask", question="where do I live?").text

    path = console.fill("/try", text="Forget that I live in Lisbon.").redirect_chain[-1][0]
    run_jobs()
    assert "1 memory forgotten" in console.get(path).text


def test_activity_names_the_app_and_never_what_was_refused_or_forgotten(
    console, owner, colleague, monkeypatch
):
    owner.post("/v1/memory", {"text": "My password is hunter2-Xk91!"})
    gone, _ = owner.remember("I live in Lisbon"), owner.remember("I play the cello")
    owner.retrieve("where do I live?")
    owner.forget(gone)
    colleague.remember("I live in Oslo")
    page = console.get("/activity").text
    assert all(
        words in page for words in ("holds a password", "Test app", "cello", "Given to your assistant")
    )
    assert not any(word in page for word in ("hunter2", "Lisbon", "Oslo"))
    assert "cello" not in console.get("/activity?kind=refused").text

    monkeypatch.setattr(activity, "PAGE_SIZE", 2)
    lines, following = 0, ["/activity"]
    while following:
        part = console.get(following[0]).text
        lines, following = lines + part.count("row event"), re.findall(r'rel="next" href="([^"]+)"', part)
    assert lines == page.count("row event")


def test_an_event_with_no_words_shows_plainly_unless_it_is_staffs_business(console, owner):
    events = StrEnum("Later", {"OWN": "memory.set_aside", "STAFF": "case.custodian_added"})
    with transaction.atomic():
        for event in events:
            audit.record(event, actor=owner.company.operator, principal=owner.id)
    page = console.get("/activity").text
    assert "Memory set aside" in page and "custodian" not in page


@pytest.mark.parametrize(
    ("path", "fields", "status"),
    [
        ("/settings/pause", {"until": "2020-01-01"}, 422),
        ("/settings/pause", {"until": "9999-12-31"}, 422),
        ("/settings/categories", {"blocked": "nonsense"}, 400),
        ("/settings/projects", {"sealed": "a\0b"}, 400),
        ("/settings/time-zone", {"time_zone": "../UTC"}, 422),
        ("/tokens", {"name": "From a portal session", "access": "full"}, 403),
    ],
)
def test_a_setting_that_is_not_allowed_changes_nothing(console, owner, path, fields, status):
    before = owner.get("/v1/settings").json()
    assert post(console, path, **fields).status_code == status
    assert owner.get("/v1/settings").json() == before


def test_an_error_page_hands_back_what_was_typed(console, settings):
    opened = console.get("/memories")
    settings.REQUESTS_PER_MINUTE = 1
    page = console.submit(opened, "/memories", text="I like <tea>")
    assert page.status_code == 429 and "I like &lt;tea&gt;" in page.text


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_a_refusal_before_routing_is_a_page_only_for_a_browser(site, settings, accept):
    settings.MAX_BODY_BYTES = 10
    with httpx.Client(base_url=site, headers={"Accept": accept}, trust_env=False) as client:
        answers = [client.get("/memories/%00"), client.post("/memories", content=b"x" * 11)]
    assert [answer.status_code for answer in answers] == [400, 413]
    assert all(answer.headers["Content-Type"].startswith(accept) for answer in answers)
