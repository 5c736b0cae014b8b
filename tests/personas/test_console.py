import io

from memsteward.demo import loading, people, personas
from tests.cast import Api, Company, run_jobs, tables_holding
from tests.console.conftest import visit  # noqa: F401
from tests.console.forms import fields_of
from tests.console.looks import faults_of
from tests.console.visitors import press, signed_in, user_link
from tests.personas.things import DEPLOYS, Bot, unzipped


def test_the_demo_bots_manager_makes_a_snapshot_of_a_checkpoint_and_imports_it(visit, database, monkeypatch):  # noqa: F811
    monkeypatch.setattr(loading, "TOPICS", (people, personas))
    maya = Company(loading.load_demo().organisation.slug).person("maya")
    with visit(user_link(maya)) as page:
        page.get_by_role("link", name="Personas").click()
        page.get_by_role("link", name=personas.NAME).click()
        page.get_by_role("link", name="releases.md").click()
        page.locator(".prose", has_text="Wednesdays").wait_for()
        page.get_by_role("link", name="History").click()
        page.get_by_role("link", name="Make a snapshot").click()
        page.get_by_label("releases.md").check()
        page.get_by_label("tea/").check()
        page.get_by_label("Profile").check()
        press(page, "Preview")
        page.locator(".leaving").first.wait_for()
        shown = dict(
            zip(
                *(page.locator(f".leaving {part}").all_text_contents() for part in ("h2", "pre")), strict=True
            )
        )
        assert faults_of(page) == []
        with page.expect_download() as download:
            press(page, "Download snapshot")
        file = download.value.path()
        assert unzipped(file.read_bytes()) == shown
        assert list(shown) == ["runbooks/releases.md", "tea/brewing.md", "profile.json", "manifest.json"]
        assert "Tuesdays" in shown["runbooks/releases.md"]

        page.get_by_role("link", name="Back to Personas").click()
        page.get_by_label("Snapshot", exact=True).set_input_files(file)
        press(page, "Import as a new persona")
        page.get_by_text("Imported 2 files.").wait_for()
        assert page.locator(".tree .row a").all_inner_texts() == ["releases.md", "brewing.md"]


def test_an_edit_never_overwrites_unseen_work_or_loses_what_was_typed(bot, owner):
    console, home = signed_in(user_link(owner)), f"/personas/{bot.id}"
    blank = console.get(f"{home}/new")
    refused = console.submit(blank, f"{home}/new", path="../a.md", text="Typed by hand.")
    assert (
        refused.status_code == 422
        and b"inside the tree" in refused.content
        and b"Typed by" in refused.content
    )
    console.submit(blank, f"{home}/new", path="a", text=DEPLOYS)
    assert b"exists already" in console.submit(blank, f"{home}/new", path="a", text="x").content
    page = f"{home}/files/{bot.read('a.md')['id']}"
    editor = console.get(edit := f"{page}/edit")
    assert b"at most 65,536 bytes" in console.submit(editor, edit, text="x" * 70_000).content
    bot.write("a.md", "The bot's words.")
    stale = console.submit(editor, edit, text="My words.")
    assert stale.status_code == 409 and b"bot&#x27;s words" in stale.content
    assert bot.read("a.md")["text"] == "The bot's words."
    assert b'<ins dir="auto">My words.</ins>' in console.submit(stale, edit).content
    console.submit(console.get(f"{page}?version=1"), page, number=1)
    assert bot.read("a.md")["text"] == DEPLOYS
    assert b"zorblatt script" in console.fill(home, query="zorblatt").content
    console.fill(f"{page}/delete")
    gone = console.submit(editor, edit, text="Still mine.")
    assert gone.status_code == 409 and bot.paths() == []
    console.submit(gone, f"{home}/new")
    assert bot.read("a.md")["text"] == "Still mine."
    edit = f"{home}/files/{bot.read('a.md')['id']}/edit"
    saved = console.fill(edit, text="Ours.", forget_earlier="on")
    assert b"versions are forgotten" in saved.content and b"Still mine" not in saved.content


def test_a_download_after_a_change_shows_the_preview_again(bot, owner):
    bot.write("a.md", "Soup.")
    console, route = signed_in(user_link(owner)), f"/personas/{bot.id}/snapshot"
    assert b"Tick at least one" in console.fill(route).content
    assert b"Give the day" in console.fill(route, files="/", when="time").content
    preview = console.fill(route, files="/")
    bot.write("b.md", "The quokka sleeps.")
    again = console.submit(preview, route, step="download")
    assert again.status_code == 409 and b"quokka" in again.content
    assert "b.md" in unzipped(console.submit(again, route, step="download").getvalue())


def test_a_manager_makes_a_persona_gives_it_a_token_and_a_colleague_and_deletes_it(owner, colleague):
    console, _ = signed_in(user_link(owner)), user_link(colleague, email="bo@acme.example")
    home = console.fill("/personas", name="Helper").redirect_chain[-1][0]
    token = fields_of(console.get("/personas"), "/personas")
    assert b"not a zip" in console.post("/personas/import", token | {"file": io.BytesIO(b"x")}).content
    settings = console.get(f"{home}/settings")
    issued = console.submit(settings, f"{home}/tokens", name="Slack")
    bot = Bot(Api(issued.context["secret"]), home.rpartition("/")[2])
    bot.write("a.md", DEPLOYS)
    reader = console.submit(settings, f"{home}/tokens", name="Viewer", read_only="1").context["secret"]
    assert bot.through(Api(reader)).put("a.md", "x").status_code == 403
    console.post(f"{home}/managers", token | {"user_id": "BO@acme.example"})
    console.submit(settings, f"{home}/settings", name="Renamed")
    assert colleague.expect(200, "GET", bot.route)["name"] == "Renamed"
    console.post(f"{home}/tokens", token | {"revoke": issued.context["token"].public_id})
    assert bot.api.get(bot.route).status_code == 401
    assert console.fill(f"{home}/delete", confirmation="no").status_code == 422
    assert b"erasure receipt" in console.fill(f"{home}/delete", confirmation="erase").content
    run_jobs()
    assert tables_holding("zorblatt") == set() and console.is_signed_in
