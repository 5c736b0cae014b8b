"""Through a real worker."""

from tests.harness.client import api, recall
from tests.transfer import samples


def test_the_command_shows_progress_and_a_report(product, tmp_path):
    file = tmp_path / "my export.zip"
    file.write_bytes(samples.WITH_CANARIES["claude"]())
    key = product.create_key("movers")
    result = product.run("import", str(file), "--org", "movers", "--user", "ada")

    assert "done: Claude" in result.stdout and "2  Remembered" in result.stdout and result.stderr
    with api(product, key) as client:
        assert "nurse" in recall(client, "What is my job?")
    assert [path for path in (product.home / "files" / "uploads").rglob("*") if path.is_file()] == []
