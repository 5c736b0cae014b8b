"""Check that a Git install, which builds the wheel, serves pages from outside the checkout. CI runs this."""

import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.harness.client import api, recall, tell
from tests.harness.product import Product

ROOT = Path(__file__).resolve().parents[2]


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


def check_installed(venv):
    with Product({"PYTHONPATH": ""}, command=[str(venv / "bin" / "memsteward")]) as product:
        for path, kind in (("/sign-in", "text/html"), ("/static/console/console.css", "text/css")):
            response = httpx.get(product.url + path, trust_env=False)
            assert response.status_code == 200, f"{path}: {response.status_code}\n{product.output}"
            assert response.headers["content-type"].startswith(kind)
        with api(product, product.first_key) as client:
            tell(client, "I live in Lisbon.")
            assert "Lisbon" in recall(client, "where do I live?")


def main():
    with tempfile.TemporaryDirectory(prefix="memsteward-packaging-") as folder:
        venv = Path(folder) / "venv"
        python = venv / "bin" / "python"
        # A new environment without the dev extra, so that a dependency left undeclared is noticed.
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        source = f"git+{ROOT.as_uri()}"
        pip(python, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source)
        check_installed(venv)
        print(f"{source} installs and runs", flush=True)


if __name__ == "__main__":
    main()
