"""The four tools on a persona's topic files."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from accounts.callers import Right
from memory.agents.identity import Agent
from memory.agents.tool import CHANNEL, Arguments, Effect, Query, Tool
from memory.personas import files
from memory.personas.writing import write_file

INSTRUCTIONS = (
    "This is your own long-term memory: Markdown files, one a topic, the same in every channel. Look at the "
    "tree or search before you answer or write. Everyone you talk to may hear what is in it, so keep nothing "
    "private about a person there."
)


class Entry(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    path: str
    pinned: bool
    size: int = Field(description="In bytes.")
    version: int
    updated_at: datetime


class File(Entry):
    text: str


class Folder(Arguments):
    folder: str = Field(default="", description="Leave it out for the whole tree.")


class Tree(BaseModel):
    files: list[Entry]


def _tree(agent: Agent, asked: Folder) -> Tree:
    return Tree(files=[Entry.model_validate(entry) for entry in files.tree(agent.caller, asked.folder)])


class Path(Arguments):
    path: str = Field(description="Such as runbooks/deploy.md.")


def _read(agent: Agent, asked: Path) -> File:
    return File.model_validate(files.read_file(agent.caller, asked.path))


class ToSearch(Arguments):
    query: Query
    limit: int = Field(default=10, ge=1, le=50)


class Hit(BaseModel):
    path: str
    text: str = Field(description="The section that matched.")


class Hits(BaseModel):
    items: list[Hit]


def _search(agent: Agent, asked: ToSearch) -> Hits:
    hits = files.search(agent.caller, asked.query, limit=asked.limit)
    return Hits(items=[Hit(path=hit.path, text=hit.text) for hit in hits])


class ToWrite(Path):
    text: str = Field(description="The whole file, in Markdown.")
    pinned: bool | None = Field(default=None, description="A pinned file goes into every prompt.")
    version: int | None = Field(
        default=None,
        ge=0,
        description="The version that you read, or 0 for a new file. It stops a lost update.",
    )


def _write(agent: Agent, asked: ToWrite) -> Entry:
    written = write_file(
        agent.caller,
        asked.path,
        asked.text,
        pinned=asked.pinned,
        version=asked.version,
        model_channel=CHANNEL,
    )
    if written.problem is not None:
        raise written.problem
    return Entry.model_validate(written.file)


TOOLS = (
    Tool("tree", "List files", "List your topic files.", Right.LIST, Effect.READS, Folder, Tree, _tree),
    Tool("read", "Read a file", "Read one topic file whole.", Right.LIST, Effect.READS, Path, File, _read),
    Tool(
        "search",
        "Search files",
        "Find sections of your files by their words or their meaning.",
        Right.LIST,
        Effect.READS,
        ToSearch,
        Hits,
        _search,
    ),
    Tool(
        "write",
        "Write a file",
        "Make a topic file, or replace all of its text. To add to one, read it first. Secrets are refused.",
        Right.WRITE_FILES,
        Effect.DESTROYS,
        ToWrite,
        Entry,
        _write,
    ),
)
