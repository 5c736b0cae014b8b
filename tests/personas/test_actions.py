from accounts.credentials import create_token
from memory.personas.files import read_file, search, tree
from memory.personas.writing import delete_file, write_file
from tests.cast import Api, run_jobs, tables_holding

DEPLOYS = (
    "# Deploys\n\nWe ship on Tuesdays.\n\n## Rollback\n\nRun the zorblatt script, then tell the channel.\n"
)


def test_a_file_is_listed_read_found_recalled_and_forgotten(as_bot):
    assert write_file(as_bot, "runbooks/deploy", "Draft").created
    assert write_file(as_bot, "runbooks/deploy.md", DEPLOYS).file.version == 2
    assert [(entry.path, entry.size) for entry in tree(as_bot)] == [("runbooks/deploy.md", len(DEPLOYS))]
    assert read_file(as_bot, "runbooks/deploy.md").text == DEPLOYS
    section = "runbooks/deploy.md > Deploys > Rollback: Run the zorblatt script, then tell the channel."
    assert search(as_bot, "zorblatt")[0].text == section
    token = Api(create_token(as_bot, name="Bot").secret)
    assert token.recalled("How do I roll back with zorblatt?")[0] == section

    delete_file(as_bot, "runbooks/deploy.md")
    assert tree(as_bot) == search(as_bot, "zorblatt") == token.recalled("zorblatt") == []
    run_jobs()
    assert tables_holding("zorblatt") == tables_holding("runbooks") == set()
