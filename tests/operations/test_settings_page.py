"""docs/settings.md lists every setting, and none that is gone."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("memsteward", "memory", "policies", "accounts", "audit", "ledger", "tenancy")
IN_FULL = re.compile(r"\bMEMSTEWARD_([A-Z][A-Z0-9_]*)")
# A call of one of the readers in memsteward/settings/environment.py.
READ = re.compile(r'\b(?:text|number|switch|words|lines|networks|origin)\(\s*"([A-Z][A-Z0-9_]*)"')


def test_the_settings_page_has_a_row_for_each_setting_that_the_code_reads():
    read = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        source = path.read_text()
        read.update(IN_FULL.findall(source), READ.findall(source) if path.parent.name == "settings" else ())
    rows = re.findall(r"^\|([^|]*)\|", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE)
    assert set(IN_FULL.findall("".join(rows))) == read
