"""The `memsteward` command. It runs `up`, the roles, `env` and `mcp` itself, and hands the rest to Django."""

import argparse
import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

from memsteward.embedded import roles, signals
from memsteward.embedded.address import Address
from memsteward.embedded.home import Home
from memsteward.embedded.locks import claim, is_held
from memsteward.embedded.messages import StartupError, say
from memsteward.embedded.prepare import closing_connections, migrate_if_new
from memsteward.embedded.product import QUEUES
from memsteward.embedded.stores import DEFAULT_PORT, VARIABLES, Stores
from memsteward.embedded.up import up
from memsteward.release import version

USAGE = """\
Usage: memsteward COMMAND [OPTIONS]

  up [--port N] [--host ADDRESS]    run Memsteward until Ctrl-C
  up --demo                         the same, with a fictional company to look around
  web, worker, beat                 run one of those alone, on your own PostgreSQL and Redis
  create-key --org SLUG [--admin]   print a new service key, or an admin key
  create-token --org SLUG --user ID print a new token for one person
  list-keys --org SLUG              list an organisation's keys and tokens
  revoke-key ID                     end one of them
  sign-in-link                      print a one-time link to the console
  set-roles --org SLUG --user ID    give an account exactly the staff roles in --role
  add-case-member CASE_ID MEMBER    add a member to a case whose members have all gone
  import FILE --org SLUG --user ID  import a chat history or a list of memories
  env                               print the URLs of PostgreSQL and Redis
  mcp [--url URL] [--user ID]       serve MCP over stdio, with the key in MEMSTEWARD_KEY
  backup FILE                       write the database to one file
  restore FILE                      replace the database with a backup, and replay the ledger
  replay-ledger                     the same replay, after restoring by your own means
  rotate-secret-key                 give this home a new secret key, and keep the old one
  rekey                             bring what is stored under old secret keys under the new
  canary WORD                       search every store for a word
  audit-verify                      check that the audit log has not been altered
  verify-receipt FILE --key KEY     check the signature on an erasure receipt
  openapi [FILE]                    print the OpenAPI document, or update a file of it
  check --deploy                    check the settings for a public address
  reembed                           change over to the embedder in the settings
  migrate                           update the database's schema; `up` does this too
  distribute [--shards N]           spread the database over a Citus cluster, by owner

`memsteward help COMMAND` explains one command. State is kept in MEMSTEWARD_HOME, now {home}.\
"""
NEED_NO_STORES = {
    "help",
    "check",
    "makemigrations",
    "collectstatic",
    "findstatic",
    "openapi",
    "verify_receipt",
}


def main(arguments: Sequence[str] | None = None) -> int:
    command, *rest = (sys.argv[1:] if arguments is None else arguments) or ["help"]
    signals.raise_on_stop()
    try:
        _dispatch(Home.from_environment(), command, rest)
    except (StartupError, ImproperlyConfigured) as error:
        say(str(error))
        return 1
    except signals.Stopped as stopped:
        say("Stopped.")
        return 0 if command in ("up", "web", "worker", "beat") else 128 + stopped.number
    return 0


def _dispatch(home: Home, command: str, rest: list[str]) -> None:
    if command in ("--help", "-h") or (command == "help" and not rest):
        print(USAGE.format(home=home.path))
    elif command in ("--version", "version"):
        print(f"memsteward {version()}")
    elif command == "help" and not rest[0].startswith("-"):
        _dispatch(home, rest[0], ["--help"])
    elif command == "up":
        _up(home, rest)
    elif command == "web":
        _web(home, rest)
    elif command == "worker":
        _worker(home, rest)
    elif command == "beat":
        _beat(home, rest)
    elif command == "env":
        _env(home, rest)
    elif command == "mcp":
        _mcp(home, rest)
    else:
        _django(home, command, rest)


def _up(home: Home, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("memsteward up", description="Run Memsteward until Ctrl-C.")
    _add_address(parser)
    parser.add_argument("--demo", action="store_true", help="load a fictional company and print its links")
    options = parser.parse_args(arguments)
    up(home, Address(options.host, options.port), demo=options.demo)


def _add_address(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, help="default: %(default)s")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default: %(default)s")


def _web(home: Home, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("memsteward web", description="Run a web server alone.")
    _add_address(parser)
    options = parser.parse_args(arguments)
    roles.become_web(home, Address(options.host, options.port))


def _worker(home: Home, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("memsteward worker", description="Run a worker alone.")
    parser.add_argument("--queues", type=_queues, default=",".join(QUEUES), help="default: %(default)s")
    roles.become_worker(home, parser.parse_args(arguments).queues)


def _beat(home: Home, arguments: list[str]) -> None:
    description = "Run the clock that starts the sweep and other regular work. One is enough."
    argparse.ArgumentParser("memsteward beat", description=description).parse_args(arguments)
    roles.become_beat(home)


def _env(home: Home, arguments: list[str]) -> None:
    description = "Print the URLs of PostgreSQL and Redis, for `export $(memsteward env)`."
    argparse.ArgumentParser("memsteward env", description=description).parse_args(arguments)
    stores = _stores_of_running_product(home)
    for name in VARIABLES:
        print(f"{name}={stores.urls.get(name, '')}")


def _mcp(home: Home, arguments: list[str]) -> None:
    description = "Serve MCP over stdio, through a running Memsteward. It takes the key from MEMSTEWARD_KEY."
    parser = argparse.ArgumentParser("memsteward mcp", description=description)
    parser.add_argument("--url", help="the server's address; default: that of this home's last `up`")
    parser.add_argument("--user", metavar="ID", help="with a service key, the person or persona to act for")
    options = parser.parse_args(arguments)
    from memsteward.mcp.stdio import serve  # No other command should wait for the SDK to load.

    serve(options.url or home.last_up().get("url", f"http://127.0.0.1:{DEFAULT_PORT}"), options.user)


def _django(home: Home, command: str, arguments: list[str]) -> None:
    name = command.replace("-", "_")
    line = ["memsteward", name, *arguments]
    if name in NEED_NO_STORES or {"--help", "-h"} & set(arguments):
        # Without their URLs the settings name no server, so none is waited for. No home is made either.
        key = os.environ.get("MEMSTEWARD_SECRET_KEY") or secrets.token_hex(32)
        _load_django({"MEMSTEWARD_HOME": str(home.path), "MEMSTEWARD_SECRET_KEY": key})
        execute_from_command_line(line)
        return
    stores = _stores_of_running_product(home)
    _load_django(stores.environment())
    if name not in get_commands():
        raise StartupError(f"There is no command {command!r}. `memsteward --help` lists them.")
    with _alone(home) if name == "restore" else nullcontext(), stores.running(), closing_connections():
        if name not in ("migrate", "restore"):
            migrate_if_new(home)
        execute_from_command_line(line)


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    """Holding `up`'s lock also keeps it from starting halfway through."""
    with ExitStack() as stack:
        if not claim(stack, home.lock("up")):
            raise StartupError(f"Memsteward is running from {home.path}. Stop it before you restore.")
        yield


def _stores_of_running_product(home: Home) -> Stores:
    """Refuse to fall back on an embedded server while `up` uses another: the result would go unseen."""
    stores = Stores(home, dict(os.environ))
    if is_held(home.lock("up")):
        for name in ("DATABASE_URL", "REDIS_URL"):
            if name in home.last_up().get("external", []) and name not in stores.external:
                raise StartupError(f"Memsteward is running with its own {name}. Set the same value here.")
    return stores


def _load_django(environment: dict[str, str]) -> None:
    for name in VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="memsteward.settings")
    django.setup()


def _queues(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not set(names) <= set(QUEUES):
        raise argparse.ArgumentTypeError(f"must be some of {','.join(QUEUES)}")
    return names


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)
