"""Paths that stay inside the tree, and that check out of git as they are on Linux, macOS and Windows."""

import re
import unicodedata
from collections.abc import Iterable

from pathvalidate import is_valid_filename

from tenancy.errors import Invalid, Stale

MAX_BYTES, MAX_DEPTH = 200, 8
SUFFIX = ".md"
# On Windows, GIT~1 can be another name for .git.
_SHORT_NAME = re.compile(r"[^~]{1,6}~\d+(?:\..*)?")


def bad_path(why: str) -> Invalid:
    return Invalid(f"path: {why}", code="bad_path", fields={"path": [why]})


def clean_path(given: str) -> str:
    """A file's path as it is stored. A name with no dot gets `.md`."""
    *folders, name = _segments(given)
    name = name if "." in name else name + SUFFIX
    if not name.endswith(SUFFIX):
        raise bad_path("A file's name ends in .md, as in runbooks/deploy.md.")
    # A snapshot has its manifest and facets beside the files.
    if any(folded(folder).endswith((SUFFIX, ".json")) for folder in folders):
        raise bad_path("A folder's name can't end in .md or .json.")
    path = "/".join([*folders, name])
    if len(path.encode()) > MAX_BYTES or len(folders) >= MAX_DEPTH:
        raise bad_path(f"A path can have at most {MAX_BYTES} bytes and {MAX_DEPTH} levels.")
    return path


def clean_folder(given: str) -> str:
    """With its closing slash, or empty for the whole tree."""
    return "" if given in ("", "/", ".") else "/".join(_segments(given.removesuffix("/"))) + "/"


def _segments(given: str) -> list[str]:
    if any(unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") for char in given):
        raise bad_path("A path can't hold control or invisible characters.")
    segments = unicodedata.normalize("NFC", given).split("/")
    # Some systems read full-width dots and slashes as plain ones.
    for segment in (unicodedata.normalize("NFKC", each) for each in segments):
        if segment in ("", ".", "..") or "/" in segment or "\\" in segment:
            raise bad_path(
                "A path must stay inside the tree: names joined by single slashes, with no '..', backslash "
                "or leading slash."
            )
        if segment.startswith("."):
            raise bad_path("A name can't start with a dot.")
        if len(segment.encode()) > MAX_BYTES:
            raise bad_path(f"A path can have at most {MAX_BYTES} bytes.")
        if not is_valid_filename(segment, "universal") or _SHORT_NAME.fullmatch(segment):
            raise bad_path(
                "Windows can't use this name. Avoid < > : \" | ? *, a dot or space at either end, and names "
                "such as CON, NUL or GIT~1."
            )
    return segments


def folded(path: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", path).upper().casefold())


def refuse_twins(paths: Iterable[str]) -> None:
    """Two names that one file system takes for the same would overwrite each other in a checkout."""
    spellings: dict[str, str] = {}
    for path in paths:
        segments = path.split("/")
        for depth in range(1, len(segments) + 1):
            place = "/".join(segments[:depth])
            if spellings.setdefault(folded(place), place) != place:
                raise Stale(
                    "Another file or folder has this name in another case or Unicode form. Use its spelling.",
                    code="path_taken",
                )
