"""Handing a form to an action, and showing what the action refuses on the form."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.forms import BaseForm

from tenancy.errors import Forbidden, Invalid, NotFound, Problem, RateLimited, Refused, Stale, TooLarge

T = TypeVar("T")

_denials: ContextVar[list[Forbidden]] = ContextVar("denials")


@contextmanager
def noting_denials(note: Callable[[Forbidden], None]) -> Iterator[None]:
    """Around a page. Afterwards `note` gets each denial, whether it was raised or only shown on a form."""
    denials: list[Forbidden] = []
    token = _denials.set(denials)
    try:
        yield
    except Forbidden as denial:
        denials.append(denial)
        raise
    finally:
        _denials.reset(token)
        for each in denials:
            note(each)


def submit(form: BaseForm, action: Callable[..., T]) -> T | None:
    """Call the action with the form's values. None means that the form has errors to show."""
    if not form.is_valid():
        return None
    try:
        return action(**form.cleaned_data)
    except (Forbidden, Invalid, NotFound, RateLimited, Refused, Stale, TooLarge) as problem:
        if isinstance(problem, Forbidden):
            _denials.get([]).append(problem)
        _show(form, problem)
        return None


def _show(form: BaseForm, problem: Problem) -> None:
    for name, errors in (problem.fields or {"": [problem.detail]}).items():
        form.add_error(name if name in form.fields else None, " ".join(errors))
