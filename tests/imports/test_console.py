from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from tests.cast import run_jobs
from tests.console.looks import faults_of
from tests.console.visitors import portal_link, press
from tests.imports.steps import FACTS, waiting
from tests.transfer import samples

DROP = """(zone, text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "conversations.json"));
  zone.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_a_person_drops_a_file_confirms_exports_and_undoes(visit, owner):
    notes = map(samples.chatgpt_saved_memory, ("User owns a kayak.", "User keeps bees.", "User has asthma."))
    chats = [*samples.chatgpt_with_canaries(), samples.chatgpt_chat(*notes, "hi", id="notes")]
    with visit(portal_link(owner)) as page:
        page.get_by_role("link", name="Import", exact=True).click()
        page.wait_for_load_state()
        page.locator(".dropzone").evaluate(DROP, samples.as_bytes(chats).decode())
        expect(page.get_by_text("Waiting for its turn")).to_be_visible()
        report_url = page.url
        run_jobs()
        expect(page.get_by_text("Finished. The upload has been deleted.")).to_be_visible()
        expect(page.locator(".funnel li")).to_contain_text(["In the file", "Read as your own", "Kept"])
        expect(page.locator(".dropped")).to_contain_text("Hidden context")
        expect(page.get_by_text("chat-2")).to_be_visible()
        expect(page.locator("#waiting")).to_contain_text("3")
        assert faults_of(page) == []

        page.get_by_label("User keeps bees.").uncheck()
        press(page, "Keep the ticked")
        expect(page.get_by_text("1 suggestion kept.")).to_be_visible()
        assert waiting(owner) == ["User has asthma.", "User keeps bees."]

        page.goto("/export")
        page.get_by_label("Markdown").check()
        press(page, "Make a file")
        expect(page.get_by_text("Your file is being made")).to_be_visible()
        run_jobs()
        with page.expect_download() as download:
            press(page, "Download")
        assert download.value.suggested_filename == "memsteward-export.md"
        assert "- User owns a kayak." in Path(download.value.path()).read_text()

        page.goto(report_url)
        page.get_by_role("link", name="Undo…").click()
        expect(page.get_by_text("3 memories and 2 waiting suggestions")).to_be_visible()
        press(page, "Undo the import")
        page.wait_for_url(report_url)
        run_jobs()
        expect(page.get_by_text("You can import the file again.")).to_be_visible()
    assert owner.texts() == waiting(owner) == []


def test_the_forms_work_without_javascript(console, owner):
    page = console.get("/imports")
    files = [SimpleUploadedFile(name, text.encode()) for name, text in zip("ab", FACTS, strict=False)]
    assert console.post("/imports/new", {"file": files[0]}).status_code == 403, "no CSRF token"
    files[0].seek(0)
    assert b"Your imports" in console.submit(page, "/imports/new", file=files).content
    pasted = console.submit(page, "/imports", text=FACTS[2])
    cancelled = console.submit(pasted, f"{pasted.redirect_chain[-1][0]}/cancel")
    assert b"It was cancelled. Nothing was imported." in cancelled.content
    run_jobs()
    assert owner.texts() == FACTS[:2]

    owner.change_settings(paused=True)
    refused = console.submit(page, "/imports", text=FACTS[3])
    assert refused.status_code == 422 and FACTS[3].encode() in refused.content


def test_activity_sums_the_tokens_of_live_turns(console, owner):
    messages = [
        {"role": "user", "content": FACTS[0]},
        {"role": "assistant", "content": "Noted, with thanks."},
    ]
    owner.say(messages=messages)
    tokens = owner.say(messages=messages)["tokens"]
    page = console.get("/activity").content.decode()
    assert f"<strong>{2 * tokens['received']}</strong> tokens, and <strong>{2 * tokens['counted']}<" in page
