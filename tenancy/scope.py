"""The owner scope: one transaction in which both Django and PostgreSQL know whose rows may be seen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, transaction

from tenancy.backend.checkout import confirm
from tenancy.citus import on_citus
from tenancy.statements import pipelined, run

T = TypeVar("T")

OWNER_SETTING = "memsteward.owner"
# A plan that was made while a table was small must still be right when it is large.
_BY_INDEX = "; SET LOCAL jit = off; SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off"
# A bitmap costs more to build than it saves on one owner's rows.
_OWNER_AND_ONE_PLAN = f"""SELECT set_config('{OWNER_SETTING}', %s, true), set_config('jit', 'off', true),
    set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)"""

_owner: ContextVar[UUID | None] = ContextVar("owner", default=None)
_memo: ContextVar[dict[Any, Any] | None] = ContextVar("memo", default=None)


class ScopeError(RuntimeError):
    """Owner data was touched with no scope, or from inside someone else's."""


def current_owner() -> UUID:
    owner_id = _owner.get()
    if owner_id is None:
        raise ScopeError("Owner data can only be reached inside owner_scope().")
    return owner_id


def memo() -> dict[Any, Any]:
    """A place for what is derived from an owner's text. It is dropped with the scope, or with `memoising`."""
    kept = _memo.get()
    return {} if kept is None else kept


@contextmanager
def memoising() -> Iterator[None]:
    """Keep one memo for work that starts before its scope does."""
    token = _memo.set(memo())
    try:
        yield
    finally:
        _memo.reset(token)


@contextmanager
def owner_scope(owner_id: UUID) -> Iterator[None]:
    """Open a transaction for one owner. Entering it again joins the same transaction."""
    with _transaction_of(owner_id) as outermost:
        if outermost:
            _set_owner(owner_id)
            confirm(connection.connection)
        yield


@contextmanager
def prepared_scope(owner_id: UUID, first: Callable[[], T]) -> Iterator[T]:
    """The same for hand-written statements: each keeps one plan, and that plan goes by the owner's index.

    What `first` runs is `pipelined` with the start of the transaction. The block gets what it returns.
    """
    # Citus needs a statement's values to find its shard, so it can't keep one plan.
    distributed = on_citus()
    with _transaction_of(owner_id) as outermost:
        if outermost and distributed:
            _set_owner(owner_id, _BY_INDEX)
        with pipelined():
            if outermost and not distributed:
                run(_OWNER_AND_ONE_PLAN, [owner_id.hex])
            asked = first()
        if outermost:
            confirm(connection.connection)
        yield asked


@contextmanager
def _transaction_of(owner_id: UUID) -> Iterator[bool]:
    """Gives whether the transaction is new, so that PostgreSQL has yet to be told its owner."""
    entered = _owner.get()
    if entered is not None:
        if entered != owner_id:
            raise ScopeError("One owner's scope can't be opened inside another's.")
        with transaction.atomic(savepoint=False):
            yield False
        return
    # A local setting outlives a savepoint, so the scope must be the outermost transaction.
    with memoising(), transaction.atomic(durable=True):
        token = _owner.set(owner_id)
        try:
            yield True
        finally:
            _owner.reset(token)


def _set_owner(owner_id: UUID, planning: str = "") -> None:
    with connection.cursor() as cursor:
        # SET takes no parameters, and Citus doesn't forward set_config(). Hex digits need no quoting.
        cursor.execute(f"SET LOCAL {OWNER_SETTING} = '{owner_id.hex}'{planning}")
