"""Handing a form to an action, and showing what the action refuses on the form."""

from collections.abc import Callable
from typing import TypeVar

from django.forms import BaseForm

from tenancy.errors import Forbidden, Invalid, NotFound, Problem, Refused, Stale

T = TypeVar("T")


def submit(form: BaseForm, action: Callable[..., T]) -> T | None:
    """Call the action with the form's values. None means that the form has errors to show."""
    if not form.is_valid():
        return None
    try:
        return action(**form.cleaned_data)
    except (Forbidden, Invalid, NotFound, Refused, Stale) as problem:
        _show(form, problem)
        return None


def _show(form: BaseForm, problem: Problem) -> None:
    for name, errors in (problem.fields or {"": [problem.detail]}).items():
        form.add_error(name if name in form.fields else None, " ".join(errors))
