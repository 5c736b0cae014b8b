"""The team's bot: what it learns over two months, a checkpoint, and one file that it is made to forget."""

from collections.abc import Iterator

from accounts.callers import Caller, caller_for_credential
from accounts.credentials import create_token
from accounts.models import Credential
from memory.personas.history import name_checkpoint
from memory.personas.managers import add_manager, as_manager, create_persona, personas_in
from memory.personas.writing import delete_file, write_file
from memory.recall.retrieve import retrieve
from memsteward.demo.company import DOMAIN, Company, Scene, scene

NAME, MANAGER = "Steep (fictional)", "maya"

ABOUT = """---
pinned: true
---
I am Steep, the bot of Quillmere Tea's operations team. I answer briefly, and name the file that I relied on.
"""
RELEASES = f"""# Shop releases

We release the web shop on Tuesdays at 10:00. Never release on a Friday.

## Steps

1. Run `make release` on the main branch.
2. Place a test order for one tin of Harbour Breakfast.
3. Email the release notes to shop@{DOMAIN}.

## Rolling back

Run `make rollback`, then tell #shop what happened. See also [late parcels](late-parcels.md).
"""
PARCELS = """# Late parcels

| Days late | What we do |
|---|---|
| 1 to 3 | Apologise, and send the tracking link |
| 4 to 7 | Send a sample tin with the next order |
| More | Send the order again |
"""
BREWING = """# Brewing guide

- **Harbour Breakfast**: 95 °C for four minutes.
- **Misty Ridge Green**: 75 °C for two minutes. Boiling water makes it bitter.
- **Lantern Oolong**: 90 °C for three minutes, and good for three steepings.
"""
SUPPLIERS = "# Suppliers\n\nTins come from Fennick & Daughters, who need three weeks' notice.\n"
DRAFT = "# Spring launch\n\nThe working name of the new blend is Marsh Violet.\n"


def scenes(company: Company) -> Iterator[Scene]:
    def manager() -> Caller:
        return as_manager(company.in_console(MANAGER), personas_in(company.organisation.id).get(name=NAME))

    def bot() -> Caller:
        return caller_for_credential(Credential.objects.get(principal_id=manager().principal_id), None)

    def write(path: str, text: str, *, by_hand: bool = False) -> None:
        if problem := write_file(manager() if by_hand else bot(), path, text).problem:
            raise problem

    yield scene(
        62, lambda: create_persona(company.in_console(MANAGER).actor, NAME, manager_id=company.id_of(MANAGER))
    )
    yield scene(62, lambda: create_token(manager(), name="Steep in Slack"))
    yield scene(61, lambda: add_manager(manager(), "arun"))
    yield scene(61, write, "about.md", ABOUT, by_hand=True)
    yield scene(55, write, "runbooks/releases.md", RELEASES)
    yield scene(47, write, "runbooks/late-parcels.md", PARCELS)
    yield scene(40, write, "tea/brewing.md", BREWING)
    yield scene(36, write, "tea/spring-launch.md", DRAFT)
    yield scene(30, lambda: name_checkpoint(manager(), "Before the new shop"))
    yield scene(21, write, "runbooks/releases.md", RELEASES.replace("Tuesdays", "Wednesdays"), by_hand=True)
    yield scene(14, write, "tea/suppliers.md", SUPPLIERS)
    yield scene(9, lambda: delete_file(manager(), "tea/spring-launch.md"))
    yield scene(3, lambda: retrieve(bot(), "How hot should green tea be?", conversation_id="tea-room"))
