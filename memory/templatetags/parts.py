"""Parts that many pages share. Those that wrap other markup have a template in templates/parts."""

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from memory.templatetags.console import icon

register = template.Library()


@register.simple_block_tag
def table(content: SafeString, label: str, *headings: str, numbers: int = 0, kind: str = "") -> str:
    """Wraps the rows. The last `numbers` columns are set to the right."""
    columns = [(heading, at >= len(headings) - numbers) for at, heading in enumerate(headings)]
    return render_to_string(
        "parts/table.html", {"rows": content, "label": label, "columns": columns, "kind": kind}
    )


@register.simple_block_tag
def blank(content: SafeString, symbol: str, heading: str, tone: str = "accent") -> str:
    """What a list shows while it has no rows."""
    return render_to_string(
        "parts/blank.html", {"advice": content, "symbol": symbol, "heading": heading, "tone": tone}
    )


@register.simple_block_tag
def setting(content: SafeString, heading: str, note: str = "") -> str:
    """A heading and a note, beside the controls that they explain."""
    return render_to_string("parts/setting.html", {"controls": content, "heading": heading, "note": note})


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, route: str, *ids: str) -> str:
    url = reverse(route, args=ids)
    current = mark_safe(' aria-current="page"') if context.request.path == url else ""
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


@register.simple_tag
def back(label: str, route: str, *ids: str, query: str = "") -> str:
    """The way up, for the shell's `back` block."""
    return format_html(
        '<a class="back" href="{}{}">{}<span><span class="visually-hidden">Back to </span>{}</span></a>',
        reverse(route, args=ids),
        query,
        icon("back"),
        label,
    )
