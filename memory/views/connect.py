"""Snippets to copy, with this server's address and the reader's own user id."""

import json
import shlex
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from accounts.callers import Right
from accounts.models import Principal
from accounts.oauth.consent import MCP_PATH
from memory.api.replies import site_url
from memory.views.base import ConsoleView
from tenancy.errors import NotFound


class Way(NamedTuple):
    # The snippet is templates/connect/NAME.txt.
    name: str
    label: str
    place: str


FOR_CODE = (
    Way("curl", "curl", "Paste into a terminal"),
    Way("python", "Python", "Needs httpx"),
    Way("javascript", "JavaScript", "Save as memory.mjs, for Node 18 or later"),
    Way("mem0", "mem0’s client", "Needs mem0ai"),
)
FOR_ASSISTANTS = (
    Way("hosted", "Claude and ChatGPT", "Add a custom connector with this address"),
    Way("claude-code", "Claude Code", "Run this, then /mcp to sign in"),
    Way("cursor", "Cursor", "Add to ~/.cursor/mcp.json"),
    Way("vscode", "VS Code", "Add to .vscode/mcp.json"),
    Way("codex", "Codex", "Add to ~/.codex/config.toml, then run codex mcp login memsteward"),
    Way("stdio", "Claude Desktop (stdio)", "Add to claude_desktop_config.json"),
)
WAYS = {way.name: way for way in (*FOR_CODE, *FOR_ASSISTANTS)}


def snippet(name: str, site: str, user_id: str) -> str:
    values = {
        "site": site,
        "mcp": site + MCP_PATH,
        # JSON's strings are also Python's and JavaScript's.
        "user": json.dumps(user_id),
        "user_for_shell": shlex.quote(user_id),
    }
    return render_to_string(f"connect/{name}.txt", values).strip()


class Connect(ConsoleView):
    section = "console:connect"

    def get(self, request: HttpRequest) -> HttpResponse:
        site, user_id = site_url(request), Principal.objects.get(id=self.caller.principal_id).external_id
        context: dict[str, object] = {"site": site, "may_mint": Right.MINT_TOKENS in self.caller.rights}
        for part, ways in (("code", FOR_CODE), ("assistant", FOR_ASSISTANTS)):
            chosen = WAYS.get(request.GET.get(part, ways[0].name))
            if chosen is None or chosen not in ways:
                raise NotFound
            context[part] = {"ways": ways, "chosen": chosen, "text": snippet(chosen.name, site, user_id)}
        return self.page("connect/page.html", context)
