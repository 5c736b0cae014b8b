"""Fuzz the import readers for a bounded time. It needs `pip install atheris`, and is no part of CI.

    python -m benchmarks.fuzz_readers FOLDER -max_total_time=600

The folder is given seeds, and keeps the corpus and any input that fails. Other options are libFuzzer's.
"""

import gzip
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memory.transfer.readers"]):
    from tests.transfer import samples
    from tests.transfer.invariants import check_reading

SEEDS = [
    *(build() for build in samples.WITH_CANARIES.values()),
    samples.chatgpt_with_canaries(),
    samples.chatgpt_chat(samples.chatgpt_instructions("A nurse."), samples.chatgpt_saved_memory("\ud83d\0")),
    samples.claude_with_canaries(),
    samples.claude_manifest(),
    samples.own_export(["One.", "Two."]),
    {
        "conversations_memory": "**Work**\nA nurse.",
        "memory_files": [{"path": "projects/a/b", "content": "c"}],
    },
    {"uuid": "p", "name": "Garden", "prompt_template": "Be brief.", "docs": [{"content": "A document"}]},
    {"chunkedPrompt": {"chunks": [{"role": "user", "text": "Hello"}]}},
    samples.zipped({"a.zip": samples.zipped({"a.gz": gzip.compress(b'[{"memory": "Runs."}]')})}, 0),
    'Title\nText;Pinned;Date\n"a; b";yes;14/03/2024 9:30 PM GMT+8\nc;;5 March 2024\n'.encode("utf-16"),
    "text,status,created_at\nI run.,active,2024-03-14T09:30:00+01:00\nI swim.,,45365\n",
    "# Me\n- [2024-01-20] Has a dog.\n2. Runs.\n",
    "---\nid: a\ncreated_at: 2024-03-14\n---\nLikes tea.\n",
]


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (folder / f"seed-{number}").write_bytes(samples.as_bytes(seed))
    options = ["-seed=1", "-timeout=20", "-max_len=8192", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], check_reading)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
