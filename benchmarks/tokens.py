"""Check the token count against real tokenizers, or with --rebuild make its table from them.

The text is Django's translated messages, in about 100 languages, and random strings. The table is made from
vocabularies alone, so it has seen none of it. See chat_tokenizers.py for what to install.
"""

import argparse
import base64
import gettext
import json
import random
import string
import unicodedata
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path

from benchmarks.chat_tokenizers import CL100K, Count, chat_tokenizers, ranks_in
from memory.recall import budget
from memory.recall.render import line_of, render

SHOWN = ("en", "de", "ru", "el", "ar", "hi", "th", "zh_Hans", "ja", "ko", "base64", "emoji")


def rebuild(counters: list[Count]) -> None:
    def dearest(piece: str) -> int:
        return max(count(piece) for count in counters)

    costs = {}
    for token in ranks_in(*CL100K):
        word = token.decode() if token.isascii() and token.removeprefix(b" ").isalpha() else ""
        if 1 < len(word) <= budget.LONGEST_PIECE and all(count(word) == 1 for count in counters):
            costs[word] = 1
    for character in map(chr, range(0x80, 0x20000)):
        if unicodedata.category(character)[0] in "LMNPS":
            alone, spaced = dearest(character), dearest(f" {character}")
            if alone < len(character.encode()):
                costs[character] = alone
            if spaced <= alone:
                costs[f" {character}"] = alone
    by_cost = defaultdict(list)
    for piece, cost in sorted(costs.items()):
        by_cost[cost].append(piece)
    table = {cost: "|".join(pieces) for cost, pieces in sorted(by_cost.items()) if cost}
    budget.COSTS.write_text(json.dumps(table, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


def samples() -> dict[str, list[str]]:
    texts = defaultdict(set)
    for path in Path(find_spec("django").origin).parent.glob("**/LC_MESSAGES/django.mo"):
        with path.open("rb") as file:
            for source, text in gettext.GNUTranslations(file)._catalog.items():
                if isinstance(source, str) and len(source) > 30 and "%" not in source:
                    texts[path.parts[-3]].add(text)
                    texts["en"].add(source)
    chance = random.Random(1)
    for name, alphabet in {
        "letters": string.ascii_lowercase + " ",
        "printable": string.printable,
        "emoji": [chr(code) for code in range(0x1F300, 0x1F650)],
        "rare Han": [chr(code) for code in range(0x4E00, 0x9FFF)],
        "any": [chr(code) for code in range(0xA0, 0xD7FF)],
    }.items():
        texts[name] = {"".join(chance.choices(alphabet, k=chance.randint(5, 200))) for _ in range(100)}
    texts["base64"] = {base64.b64encode(chance.randbytes(60)).decode() for _ in range(100)}
    return {name: sorted(found) for name, found in sorted(texts.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rebuild", action="store_true")
    counters = chat_tokenizers()
    if parser.parse_args().rebuild:
        rebuild(list(counters.values()))
    contexts, over = 0, defaultdict(list)
    print("| Text | GPT-4o | GPT-4 | Dearest tokenizer |\n|---|---|---|---|")
    for name, texts in samples().items():
        counted, real = 0, dict.fromkeys(counters, 0)
        for context in (render([line_of(text)]) for text in texts):
            ours = budget.count_tokens(context)
            contexts, counted = contexts + 1, counted + ours
            for tokenizer, count in counters.items():
                theirs = count(context)
                real[tokenizer] += theirs
                if theirs > ours:
                    over[tokenizer].append((theirs - ours, name))
        if name in SHOWN:
            shares = (real["GPT-4o"], real["GPT-4"], max(real.values()))
            print(f"| {name} |", *(f"{share / counted:.0%} |" for share in shares))
    print(f"\nOf {contexts:,} contexts, these cost more than was counted:")
    for tokenizer in counters:
        excess = over[tokenizer]
        print(
            f"  {tokenizer}: {len(excess)}", "(at most {} over, in {})".format(*max(excess)) if excess else ""
        )


if __name__ == "__main__":
    main()
