from datetime import date
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.utils import timezone

from memory.api.fields import MAX_NAME_CHARS
from memory.models import MemoryType
from memory.reasons import Reason
from memory.views.wording import explain
from memory.write.candidates import Outcome

_OF_OWN_WRITE: dict[Reason | None, str] = {
    Reason.PAUSED: "Memory is paused. Resume it to add this.",
    Reason.DUPLICATE: "Another memory already says this.",
}


def refusal(outcome: Outcome) -> str:
    return f"Not saved. {_OF_OWN_WRITE.get(outcome.reason) or explain(str(outcome.reason))}"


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


class Day(forms.DateField):
    # Far enough from the calendar's ends to be moved into any time zone.
    default_validators = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(8999, 1, 1))]

    def __init__(self, *, label: str, help_text: str = "") -> None:
        widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)


class ExactName(forms.CharField):
    """A project's or a channel's. Apps choose them and they are compared exactly, so they aren't trimmed."""

    default_validators = [
        RegexValidator(r"[\x00-\x1f\x7f-\x9f]", "This can’t hold control characters.", inverse_match=True)
    ]

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, strip=False, max_length=MAX_NAME_CHARS, **options)


class Project(ExactName):
    """Picked from the page's `projects` list, or typed. Blank means none."""

    def __init__(self, *, placeholder: str, **options: Any) -> None:
        attrs = {"list": "projects", "placeholder": placeholder, "dir": "auto", "autocomplete": "off"}
        super().__init__(widget=forms.TextInput(attrs), **options)

    def clean(self, value: Any) -> str | None:
        name: str = super().clean(value)
        return name if name.strip() else None


class NewMemoryForm(forms.Form):
    text = MemoryText(label="Something to remember", placeholder="Add something to remember…")


class EditForm(forms.Form):
    text = MemoryText(label="Edit memory", autofocus=True)
    # The version that the person was looking at.
    version = forms.IntegerField(min_value=0)


class RewordForm(forms.Form):
    text = MemoryText(label="What would be remembered. Reword it if you like")


class VersionForm(forms.Form):
    version = forms.IntegerField(min_value=0)


class RevertForm(VersionForm):
    number = forms.IntegerField(min_value=1)


class DetailsForm(VersionForm):
    type = forms.ChoiceField(choices=MemoryType.choices)
    scope = Project(label="Project", placeholder="None", help_text="In a project, it is used only there.")
    expires = Day(label="Use until", help_text="Leave empty for no end.")

    def clean_expires(self) -> date | None:
        day: date | None = self.cleaned_data["expires"]
        if day and day != self.initial.get("expires") and day < timezone.localdate():
            raise forms.ValidationError("Choose today or a later day.")
        return day
