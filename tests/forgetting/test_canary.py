import base64
import gzip
import io
import json
import lzma
import secrets
import tarfile
import zipfile

import pytest
from celery import current_app
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import CommandError, call_command
from django.db import connections

from memory.lifecycle.canary import files
from tenancy import redis
from tests.cast import run_jobs


@pytest.fixture
def word():
    return "Q" + "".join(secrets.choice("bklmnprt") + secrets.choice("aiou") for _ in range(6))


@pytest.fixture
def home(settings, tmp_path):
    settings.HOME = tmp_path
    return tmp_path


def canary(word, *options):
    """The exit code and the report."""
    out = io.StringIO()
    try:
        call_command("canary", word, *options, stdout=out)
    except CommandError as error:
        return error.returncode, out.getvalue()
    return 0, out.getvalue()


def packed(kind, name, data):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, data)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def test_it_finds_a_word_in_every_type_of_column_and_in_statistics(database, word):
    columns = {
        "plain": "upper(%(word)s)",
        "list": "ARRAY[%(word)s]",
        "document": "jsonb_build_object('a', %(word)s)",
        "bytes": "convert_to(%(word)s, 'UTF8')",
        "nested_bytes": "ARRAY[convert_to(%(word)s, 'UTF8')]",
        "keywords": "to_tsvector('simple', %(word)s)",
    }
    values = ", ".join(f"{value} AS {name}" for name, value in columns.items())
    with connections["admin"].cursor() as cursor:
        cursor.execute(f"CREATE TABLE stray AS SELECT {values} FROM generate_series(1, 9)", {"word": word})
        try:
            code, report = canary(word)
            assert code == 1 and report.splitlines() == [f"found in stray: {name}" for name in columns]
            cursor.execute("ANALYZE stray; DELETE FROM stray")
            code, report = canary(word)
            assert code == 1 and "found in pg_stats: stray.plain" in report and "in stray" not in report
        finally:
            cursor.execute("DROP TABLE stray")
    assert canary(word)[0] == 0


def test_it_finds_keywords_that_lost_their_ending_and_compressed_sessions(owner, word):
    owner.remember(f"I like {word}ing")
    session = SessionStore()
    session["note"] = f"{word}ing " * 20
    session.save()
    report = canary(f"{word}ing")[1]
    assert "memory_memory: terms" in report and "django_session: session_data" in report


def test_it_finds_a_word_in_redis_and_in_a_celery_message(database, word):
    client = redis.client()
    current_app.send_task("nothing", args=[word], argsrepr="()", queue="stray")
    assert word.encode() not in client.lindex("stray", 0)
    client.set(f"name:{word}", 1)
    client.hset("hash", "field", word)
    client.sadd("set", word)
    client.zadd("ranked", {word: 1})
    client.xadd("stream", {"field": word})
    code, report = canary(word)
    places = {"stray", "name:[the word]", "hash", "set", "ranked", "stream"}
    assert code == 1 and set(report.splitlines()) == {f"found in Redis: {place}" for place in places}


def test_it_finds_a_word_in_logs_and_nested_archives(database, home, monkeypatch):
    word = "Żółwiątko"
    monkeypatch.setattr(files, "CHUNK", 4096)
    monkeypatch.setattr(files, "OVERLAP", 100)
    contents = {
        "web.log": b" " * 4090 + word.upper().encode(),
        "web.log.gz": gzip.compress(word.encode()),
        "escaped.json": json.dumps(word).encode(),
        "wide.csv": word.encode("utf-16"),
        "wrapped.txt": base64.b64encode(f"a {word}".encode()),
        "outer.zip": packed("zip", "a.tgz", packed("tar", "b.xz", lzma.compress(word.encode() * 50))),
    }
    for name, data in {**contents, "clean.zip": packed("zip", "a", b"nothing")}.items():
        (home / name).write_bytes(data)
    code, report = canary(word)
    assert code == 1 and {line.split()[3] for line in report.splitlines()} == set(contents)
    assert "outer.zip > a.tgz > unpacked > b.xz > unpacked" in report


def test_what_it_cannot_read_is_not_called_clean(database, home, word):
    (home / "cut.zip").write_bytes(packed("zip", "a", b"text" * 99)[:-30])
    assert canary(word) == (2, "could not search: cut.zip\n")
    assert canary(" ")[0] == canary(word, "--also", str(home / "missing"))[0] == 2


def test_the_word_is_sent_to_no_server(database, word):
    sent = []
    with connections["admin"].execute_wrapper(lambda run, *query: sent.append(query[:2]) or run(*query)):
        assert canary(word)[0] == canary(word)[0] == 0
    assert len(sent) > 40 and word.lower() not in repr(sent).lower()


def test_words_that_must_never_be_stored_are_nowhere(owner, word):
    others = [
        {"role": role, "content": f"I live in {word}."}
        for role in ("system", "developer", "assistant", "tool", "retrieved")
    ]
    owner.send(messages=[*others, {"role": "user", "content": "I like chess."}])
    owner.send(f"I live in {word}.", temporary=True)
    owner.send(f"My password is {word}-42!")
    owner.post("/v1/memory", {"text": f"My password is {word}-42!"}, headers={"Idempotency-Key": word})
    owner.retrieve(f"Do I like {word}?")
    assert canary(word)[0] == 0, "even while the turns are queued"

    owner.change_settings(blocked_categories=["health"])
    owner.say(f"I take {word} for my asthma.")
    owner.change_settings(paused=True)
    owner.say(f"I live in {word}.")
    owner.expect(409, "POST", "/v1/memory", {"text": f"I live in {word}."})
    assert len(owner.texts()) == 1 and canary(word)[0] == 0


def test_a_memory_that_was_edited_merged_exported_and_deleted_is_nowhere(owner, word):
    path = f"/v1/memory/{owner.say(f'I live in {word}.')['accepted'][0]}"
    owner.expect(200, "PATCH", path, {"text": f"I live in old {word}."})
    owner.say(f"I live in old {word}!")
    owner.retrieve("where do I live?")
    owner.expect(202, "POST", "/v1/exports")
    run_jobs()
    with connections["admin"].cursor() as cursor:
        cursor.execute("ANALYZE")
    code, report = canary(word)
    assert code == 1 and all(
        place in report for place in ("version: text", "evidence: quote", "files/exports")
    )

    owner.expect(204, "DELETE", path)
    run_jobs()
    assert canary(word)[0] == 0
