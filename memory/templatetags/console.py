"""Icons, and stored codes put into a person's words."""

from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.html import format_html

from memory.models import Memory, Source, Status
from memory.views import wording

register = template.Library()
register.filter(wording.channel_name)
register.filter(wording.explain)

_UNUSED: dict[str, str] = {
    Status.EXPIRED: "Expired",
    Status.SUPERSEDED: "Replaced by a newer memory",
    Status.QUARANTINED: "Set aside",
}
_ORIGINS: dict[str, str] = {
    Source.USER_EXPLICIT: "Saved at your request",
    Source.EXTRACTED: "Remembered from your chat",
    Source.MODEL_PROPOSED: "Noted by your assistant",
    Source.IMPORTED: "Imported from your history",
}


@register.simple_tag
def icon(name: str) -> str:
    """One of the symbols in templates/parts/icons.html."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="#icon-{}"/></svg>', name)


@register.filter
def day(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return dateformat.format(local, "j F" if local.year == timezone.localdate().year else "j F Y")


@register.filter
def moment(at: datetime) -> str:
    return f"{day(at)}, {timezone.localtime(at):%H:%M}"


def heading_day(at: datetime) -> str:
    days_ago = (timezone.localdate() - timezone.localdate(at)).days
    return {0: "Today", 1: "Yesterday"}.get(days_ago) or day(at)


@register.filter
def origin(memory: Memory) -> str:
    typed_here = memory.source == Source.USER_EXPLICIT and memory.channel == "console"
    # A chat can be older than the memory made from it, and an edit moves `stated_at` on.
    said = min(memory.stated_at, memory.created_at)
    return f"{'Added by you' if typed_here else _ORIGINS[memory.source]} on {day(said)}"


@register.filter
def why_unused(memory: Memory) -> str:
    if memory.merged_into_id is not None:
        return "Merged into another memory"
    return _UNUSED[memory.status]
