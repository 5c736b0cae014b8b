"""The policy form: rules as fields, and what was typed as a change to the rules."""

from typing import Any

from django import forms
from django.conf import settings

from accounts.categories import Category
from memory.api.policy import PolicyPatch
from policies.rules import NAMES, Rules

STATES = [("allowed", "Allowed"), ("confirmed", "Confirmed"), ("blocked", "Blocked")]


def state_of(rules: Rules, category: str) -> str:
    if category in rules.blocked_categories:
        return "blocked"
    return "confirmed" if category in rules.confirmed_categories else "allowed"


class Lines(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        widget = forms.Textarea({"rows": 3, "spellcheck": "false", "dir": "auto"})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _switch(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, widget=forms.CheckboxInput({"value": "on"}))


def _limit(label: str, most: int) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, help_text=f"Empty adds no limit. The server’s is {most:,}."
    )


class PolicyForm(forms.Form):
    version = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    enabled = _switch("Memory is on")
    confirm_model_writes = _switch("People confirm all that a model proposes")
    blocked_terms = Lines("Terms", "One to a line. Whole words, in any case or accent. List plurals too.")
    limit_channels = _switch("Allow only these channels")
    allowed_channels = Lines(
        "Channels", "One to a line, exactly as apps send it: chat, api, try-it or their own."
    )
    max_memories = _limit("Memories for each person", settings.MAX_MEMORIES)
    inferred_writes_per_hour = _limit(
        "Inferred writes in a chat each hour", settings.INFERRED_WRITES_PER_HOUR
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        for value, label in Category.choices:
            self.fields[value] = forms.ChoiceField(label=label, choices=STATES)

    @classmethod
    def showing(cls, rules: Rules, version: int) -> "PolicyForm":
        form = cls()
        form.initial = {
            **rules.as_json(),
            **{category: state_of(rules, category) for category in Category.values},
            "version": version,
            "blocked_terms": "\n".join(sorted(rules.blocked_terms)),
            "limit_channels": rules.allowed_channels is not None,
            "allowed_channels": "\n".join(sorted(rules.allowed_channels or ())),
        }
        return form

    def wanted(self, seen: Rules) -> Rules | None:
        """The rules as typed over those that the form showed, or None once the form has its errors."""
        typed = self.cleaned_data
        if typed["allowed_channels"] and not typed["limit_channels"] and seen.allowed_channels is None:
            self.add_error("allowed_channels", "Tick the box to allow only these, or empty the list.")
        states = {category: typed[category] for category in Category.values}
        blocked = [category for category, state in states.items() if state == "blocked"]
        checked = PolicyPatch(
            data={name: typed[name] for name in NAMES if name in typed}
            | {
                "allowed_channels": typed["allowed_channels"] if typed["limit_channels"] else None,
                "blocked_categories": blocked,
                # A block doesn't drop the confirmation, which holds again if the API lifts the block.
                "confirmed_categories": [
                    *(category for category, state in states.items() if state == "confirmed"),
                    *seen.confirmed_categories.intersection(blocked),
                ],
            }
        )
        checked.is_valid()
        for name, errors in checked.errors.items():
            by_entry = errors if isinstance(errors, dict) else {}
            worded = [f"Entry {at + 1}: {' '.join(found)}" for at, found in by_entry.items()]
            self.add_error(name, " ".join(worded[:5] or errors))
        return None if self.errors else seen.changed(checked.validated_data)


def carried_over(seen: Rules, wanted: Rules, current: Rules) -> Rules:
    """What one admin changed, laid over what another has saved since. Lists merge entry by entry."""
    old, new, merged = seen.as_json(), wanted.as_json(), current.as_json()
    for name, now in merged.items():
        if all(isinstance(value, list) for value in (old[name], new[name], now)):
            merged[name] = set(now) - (set(old[name]) - set(new[name])) | (set(new[name]) - set(old[name]))
        elif old[name] != new[name]:
            merged[name] = new[name]
    return current.changed(merged)
