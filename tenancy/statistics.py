"""Keeping user ids, names and addresses out of `pg_stats`, where a sample would outlive an erasure.

`ProtectOwnerTable` does this for owner tables. This covers the control tables, and other libraries' too.
"""

from django.apps import apps
from django.db import connections

from tenancy.citus import alter_columns, ask
from tenancy.roles import ADMIN_ALIAS

# These hold only ids and codes, and are large enough for the planner to need their statistics.
_TEXTLESS_APPS = ("audit", "ledger")
_LONGEST_CODE = 32
# PostgreSQL's type modifier for varchar(N) is N + 4.
_SAMPLED = """SELECT attrelid::regclass::text, quote_ident(attname) FROM pg_attribute
    WHERE attrelid IN (SELECT to_regclass(quote_ident(unnest(%s::text[])))) AND attnum > 0
      AND NOT attisdropped AND attlen < 0 AND attstattarget IS DISTINCT FROM 0
      AND atttypmod NOT BETWEEN 0 AND %s + 4"""


def stop_sampling_text() -> None:
    tables = [
        model._meta.db_table for model in apps.get_models() if model._meta.app_label not in _TEXTLESS_APPS
    ]
    admin = connections[ADMIN_ALIAS]
    for table, column in ask(admin, _SAMPLED, tables, _LONGEST_CODE):
        alter_columns(admin, table, [f"{column} SET STATISTICS 0"])
