from typing import Any

from django import forms
from django.conf import settings

from memory.reasons import Reason
from memory.write.candidates import Outcome

# The reasons whose usual wording speaks about the person instead of to them.
_TO_THE_PERSON: dict[Reason | None, str] = {
    Reason.PAUSED: "Memory is paused. Resume it to add this.",
    Reason.DUPLICATE: "Another memory already says this.",
    Reason.STORE_FULL: "You have reached the limit on memories. Delete some to make room.",
}


def refusal(outcome: Outcome) -> str:
    return f"Not saved. {_TO_THE_PERSON.get(outcome.reason) or outcome.problem().detail}"


class MemoryText(forms.CharField):
    default_error_messages = {
        "required": "Write something to remember.",
        "max_length": "This has %(show_value)d characters, and the limit is %(limit_value)d.",
    }

    def __init__(self, *, label: str, **attrs: Any) -> None:
        widget = forms.Textarea(
            {"rows": 2, "dir": "auto", "autocomplete": "off", "enterkeyhint": "done", **attrs}
        )
        super().__init__(label=label, max_length=settings.MAX_TEXT_CHARS, widget=widget)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """No `maxlength`: a browser would cut pasted text short without a word."""
        return {}

    def to_python(self, value: Any) -> str:
        """Browsers send each line break as two characters."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class NewMemoryForm(forms.Form):
    text = MemoryText(label="Something to remember", placeholder="Add something to remember…")


class EditForm(forms.Form):
    text = MemoryText(label="Edit memory", autofocus=True)
    # The version that the person was looking at.
    version = forms.IntegerField(min_value=0)
