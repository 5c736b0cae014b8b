from typing import Any

from django import forms

from memory.personas.managers import MAX_NAME_CHARS
from memory.personas.snapshots import FACETS

NOW, AT_A_TIME = "", "time"
_FACET_WORDS = {"profile": "Profile: its name", "settings": "Settings: its limits", "usage": "Usage counts"}


def _line(placeholder: str = "") -> forms.TextInput:
    return forms.TextInput({"placeholder": placeholder, "dir": "auto", "autocomplete": "off"})


def _name(label: str, placeholder: str = "", *, required: bool = True) -> forms.RegexField:
    return forms.RegexField(
        r"^[^\x00-\x1f\x7f-\x9f]*\Z",
        strip=True,
        label=label,
        required=required,
        max_length=MAX_NAME_CHARS,
        widget=_line(placeholder),
        error_messages={"invalid": "A name can’t hold control characters."},
    )


class NameForm(forms.Form):
    name = _name("Name", "Support bot")


class ImportForm(forms.Form):
    file = forms.FileField(label="Snapshot", widget=forms.FileInput({"accept": ".zip"}))
    name = _name("Name of the copy", "As in the snapshot", required=False)


class CheckpointForm(forms.Form):
    name = _name("Name this moment", "Before the relaunch")


class ManagerForm(forms.Form):
    user_id = forms.CharField(label="User id or e-mail address", max_length=200, widget=_line())


class TokenForm(forms.Form):
    name = _name("Name of the token", "Slack bot")
    read_only = forms.BooleanField(
        label="It may",
        required=False,
        widget=forms.Select(choices=[("", "Read and write"), ("1", "Only read")]),
    )


class FileForm(forms.Form):
    path = forms.CharField(widget=_line("runbooks/deploy.md"), help_text="Slashes make folders.")
    text = forms.CharField(
        label="Markdown",
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "source", "dir": "auto", "rows": 20, "spellcheck": "false"}),
        help_text="To keep it in every prompt, start with three lines: ---, pinned: true, and ---.",
    )
    forget_earlier = forms.BooleanField(
        label="Forget all earlier versions",
        required=False,
        help_text="Otherwise a line that you remove stays in the history, and in snapshots of earlier times. "
        "If you tick this, those snapshots lose the whole file, and it can’t be undone.",
    )


class SnapshotForm(forms.Form):
    when = forms.ChoiceField(label="As they were", required=False)
    as_of = forms.DateTimeField(
        label="The time", required=False, widget=forms.DateTimeInput({"type": "datetime-local", "step": 1})
    )
    facets = forms.MultipleChoiceField(
        required=False,
        choices=[(name, _FACET_WORDS[name]) for name in FACETS],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, checkpoints: list[tuple[str, str]], **options: Any) -> None:
        super().__init__(data, **options)
        when: Any = self.fields["when"]
        when.choices = [(NOW, "Now"), *checkpoints, (AT_A_TIME, "At a time…")]

    def clean_as_of(self) -> Any:
        as_of, when = self.cleaned_data["as_of"], self.cleaned_data.get("when")
        if when == AT_A_TIME and as_of is None:
            raise forms.ValidationError("Give the day and the time.")
        return as_of if when == AT_A_TIME else None
