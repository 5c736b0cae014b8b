"""Check the import readers against sample exports, and measure their memory and time on generated ones.

No database is used. Each generated file is read in a new process, and time is that process's CPU time.
"""

import argparse
import json
import random
import resource
import sys
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import accumulate, count
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.import_counts import own_words
from memory.recall import budget
from memory.transfer.readers import read
from memory.transfer.readers.records import MB, Conversation, Note, Skipped, Unreadable
from tests.transfer import samples


def check_samples(folder: Path) -> bool:
    print("| Sample | Conversations | Messages | Tokens counted | Same text | Received | Notes | Skipped |")
    print("|---" * 8 + "|")
    agreed = True
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".html")):
        expected, refusal = own_words(path), ""
        try:
            records = samples.records_of(path.read_bytes())
        except Unreadable as error:
            records, refusal = [], f" ({error.code})"
        chats = [samples.said_in([record]) for record in records if isinstance(record, Conversation)]
        counted = sum(record.counted for record in records if isinstance(record, Conversation))
        tokens = sum(budget.count_tokens(message) for chat in expected for message in chat)
        kinds, is_same = Counter(map(type, records)), sorted(chats) == sorted(expected)
        agreed &= is_same and counted == tokens
        print(
            f"| {path.relative_to(folder)}{refusal} | {len(chats)} / {len(expected)} "
            f"| {sum(map(len, chats))} / {sum(map(len, expected))} | {counted} / {tokens} "
            f"| {'yes' if is_same else 'NO'} | {sum(record.received for record in records)} "
            f"| {kinds[Note]} | {kinds[Skipped]} |"
        )
    print("Pairs are the reader's count / the independent one.\n")
    return agreed


class Prose:
    """Words of the tokenizer's table by Zipf's law, and one in fifty that has never been seen."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        pieces = "|".join(json.loads(budget.COSTS.read_bytes()).values()).split("|")
        words = [piece[1:] for piece in pieces if piece[:1] == " " and piece[1:].isalpha()]
        self._random.shuffle(words)
        weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        self._words = self._random.choices(words, cum_weights=weights, k=1_000_000)

    def __call__(self, words: int) -> str:
        start = self._random.randrange(len(self._words) - words)
        new = [f"{self._random.getrandbits(32):x}" for _ in range(words // 50)]
        return " ".join(self._words[start : start + words] + new) + ".\n"


def chatgpt(prose: Prose) -> Iterator[str]:
    for number in count():
        turns = [(prose(50), samples.chatgpt_message("assistant", prose(300))) for _ in range(6)]
        chat = samples.chatgpt_chat(*(message for turn in turns for message in turn), id=f"{number:036}")
        yield "," * bool(number) + json.dumps(chat)


def claude(prose: Prose) -> Iterator[str]:
    for number in count():
        turns = [(prose(50), samples.claude_message("assistant", prose(300))) for _ in range(6)]
        chat = samples.claude_chat(*(message for turn in turns for message in turn), id=f"{number:036}")
        yield "," * bool(number) + json.dumps(chat)


def one_conversation(prose: Prose) -> Iterator[str]:
    for number in count():
        role, words = ("assistant", 400) if number % 2 else ("user", 50)
        message = samples.chatgpt_message(role, prose(words), create_time=1.7e9 + number)
        node = {"parent": f"{number - 1:036}", "message": message}
        yield "," * bool(number) + f'"{number:036}":{json.dumps(node)}'


def one_string(prose: Prose) -> Iterator[str]:
    return (json.dumps(prose(5_000))[1:-1] for _ in count())


def takeout(prose: Prose) -> Iterator[str]:
    for number in count():
        date = f"Mar {1 + number % 28}, {2023 + number % 3}, 9:{number % 60:02}:00 AM PDT"
        yield samples.takeout_cell(prose(50), date, answer=f"<p>{prose(300)}</p>")


Shape = tuple[str, Callable[[Prose], Iterator[str]], str]
SHAPES: dict[str, Shape] = {
    "chatgpt": ("[", chatgpt, "]"),
    "claude": ("[", claude, "]"),
    "one-conversation": ('[{"id":"a","mapping":{', one_conversation, "}}]"),
    "one-string": ('[{"uuid":"a","chat_messages":[{"sender":"human","text":"', one_string, '"}]}]'),
    "takeout-html": ("<html><body>", takeout, "</body></html>"),
}


def write_export(path: Path, shape: Shape, megabytes: int) -> None:
    opening, parts, closing = shape
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("export", "w", force_zip64=True) as file,
    ):
        size = file.write(opening.encode())
        for part in parts(Prose()):
            if (size := size + file.write(part.encode())) >= megabytes * MB:
                break
        file.write(closing.encode())


def measure(path: Path) -> tuple[int, int, float, float]:
    budget.count_tokens("idle")
    idle, started = psutil.Process().memory_info().rss, time.process_time()
    messages = skipped = 0
    # A file whose only conversation is skipped ends in a refusal, and shows in the table as skipped.
    with path.open("rb") as file, suppress(Unreadable):
        for record in read(file):
            messages += len(record.messages) if isinstance(record, Conversation) else 0
            skipped += isinstance(record, Skipped)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return messages, skipped, (peak - idle) / MB, time.process_time() - started


def measure_shapes(names: list[str], sizes: list[int]) -> None:
    print("| Shape | MB | Messages | Skipped | Peak above idle, MB | CPU seconds | Seconds per 100 MB |")
    print("|---" * 7 + "|")
    # A process inherits its parent's peak, so this one writes nothing itself.
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        for name in names:
            for size in sizes:
                path = Path(folder, "export.zip")
                pool.submit(write_export, path, SHAPES[name], size).result()
                messages, skipped, memory, seconds = pool.submit(measure, path).result()
                print(
                    f"| {name} | {size} | {messages:,} | {skipped} | {memory:.0f} | {seconds:.1f} "
                    f"| {100 * seconds / size:.1f} |",
                    flush=True,
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="?", help="a folder of exports as .json and .html files")
    parser.add_argument("--megabytes", type=int, nargs="*", default=[50, 500], help="unpacked sizes")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    arguments = parser.parse_args()
    if arguments.megabytes:
        measure_shapes(arguments.shapes, arguments.megabytes)
    if arguments.samples and not check_samples(arguments.samples):
        sys.exit("The counts differ.")


if __name__ == "__main__":
    main()
