"""A topic file as HTML that runs nothing and loads nothing."""

import posixpath
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

_TAGS = {
    *("h2", "h3", "h4", "h5", "h6", "p", "blockquote", "pre", "hr", "ol", "ul", "li"),
    *("table", "thead", "tbody", "tr", "th", "td"),
    *("a", "br", "code", "em", "s", "span", "strong"),
}
_SCHEMES = {"http", "https", "mailto"}


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Loading one would tell its host who is reading, and its address can carry text away."""
    return f"<span>[Image not shown: {escape(tokens[index].content or 'no description')}]</span>"


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.add_render_rule("image", _image)


def render_markdown(body: str, *, path: str = "", links: Mapping[str, str] | None = None) -> SafeString:
    """`links` has the address of each file's page, for links from this path to the rest of the tree."""

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if attribute != "href":
            return value
        try:
            address = urlsplit(value)
        except ValueError:
            return None
        if address.scheme in _SCHEMES:
            return value
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(address.path)))
        return None if address.scheme or address.netloc else (links or {}).get(target)

    tokens = _MARKDOWN.parse(body)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The page has its own h1.
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
    cleaned = nh3.clean(
        _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}),
        tags=_TAGS,
        attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
        attribute_filter=checked,
        url_schemes=_SCHEMES,
        link_rel="noopener noreferrer nofollow",
    )
    return mark_safe(cleaned)  # noqa: S308
