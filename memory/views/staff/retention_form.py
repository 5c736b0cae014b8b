"""The retention schedule as one form: its periods, and a row for each rule."""

from typing import Any

from django import forms
from django.http import QueryDict

from accounts.categories import Category
from accounts.models import Group
from memory.api.retention import rule_shape
from memory.models import MemoryType
from policies.retention.rules import MAX_DAYS, MAX_RULES, MIN_AUDIT_DAYS, Rule, Start
from policies.retention.schedule import Schedule


def _days(label: str, least: int = 1, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=least, max_value=MAX_DAYS, required=False, help_text=help_text
    )


class RuleForm(forms.Form):
    group = forms.ChoiceField(label="Group", required=False)
    category = forms.ChoiceField(label="Category", required=False, choices=[("", "Any"), *Category.choices])
    type = forms.ChoiceField(label="Type", required=False, choices=[("", "Any"), *MemoryType.choices])
    counted_from = forms.ChoiceField(
        label="Counted from", choices=Start.choices, initial=Start.CREATION.value
    )
    delete_after_days = _days("Delete after (days)")
    keep_days = _days("Keep at least (days)")

    def __init__(self, *args: Any, groups: list[Group], **options: Any) -> None:
        super().__init__(*args, **options)
        self.group_ids = {group.public_id: group.id for group in groups}
        field: Any = self.fields["group"]
        field.choices = [("", "Everyone"), *((group.public_id, group.name) for group in groups)]

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["delete_after_days"] or self.cleaned_data["keep_days"]):
            self.add_error("delete_after_days", "Give a period to delete after, to keep, or both.")

    def rule(self) -> Rule:
        values: dict[str, Any] = {name: self.cleaned_data[name] or None for name in self.base_fields}
        values["group"] = self.group_ids.get(values["group"])
        return Rule(**values)


RuleForms = forms.formset_factory(RuleForm, can_delete=True, max_num=MAX_RULES, validate_max=True)


class ScheduleForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    trace_days = _days("Records of recall (days)", help_text="Empty leaves the server’s period.")
    audit_days = _days(
        "Audit events (days)", MIN_AUDIT_DAYS, f"At least {MIN_AUDIT_DAYS}. Empty keeps them for good."
    )

    def __init__(
        self, groups: list[Group], data: QueryDict | None = None, showing: Schedule | None = None
    ) -> None:
        periods = {name: getattr(showing, name) for name in self.base_fields} if showing else None
        super().__init__(data, initial=periods)
        rows = [rule_shape(rule) for rule in showing.rules] if showing else None
        self.rows = RuleForms(data, initial=rows, prefix="rules", form_kwargs={"groups": groups})

    def wanted(self) -> Schedule | None:
        """None means that there are errors to show."""
        if not (self.is_valid() and self.rows.is_valid()):
            return None
        rules = (row.rule() for row in self.rows if row.cleaned_data and not row.cleaned_data["DELETE"])
        return Schedule(rules=tuple(rules), **self.cleaned_data)
