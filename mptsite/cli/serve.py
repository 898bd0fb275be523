"""The commands that work on an install."""

import os
from pathlib import Path

import click

from mptsite import datadir
from mptsite.server.backups import restore_backup, write_backup
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.errors import InputError

_data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar=datadir.VARIABLE,
    default=datadir.DEFAULT,
    show_default=True,
    help="Where the database and the generated secrets are kept.",
)


def _set_up(data_dir: Path) -> None:
    import django  # The commands on files do not need it.
    from django.core.exceptions import ImproperlyConfigured

    collect_garbage_rarely()  # Loading and migrating make many objects and little garbage.
    os.environ[datadir.VARIABLE] = str(data_dir.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "mptsite.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from error


@click.command()
@click.option("--demo", is_flag=True, help="Add the demo project, unless it is there already.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-worker", is_flag=True, help="Leave the jobs to mpt worker.")
@_data_dir_option
def serve(demo: bool, port: int, data_dir: Path, host: str = "127.0.0.1", no_worker: bool = False) -> None:
    """Start the web application and its Celery workers on this computer."""
    _set_up(data_dir)

    from mptsite.server.serve import run_install

    run_install(port=port, with_demo=demo, host=host, with_workers=not no_worker)


@click.command()
@click.option("--only", type=click.Choice(["everyday", "learning"]), help="Start just this one of the two.")
@_data_dir_option
def worker(only: str | None, data_dir: Path) -> None:
    """Start two Celery workers: one for imports, scoring and clustering, and one for learning."""
    _set_up(data_dir)

    from mptsite.server import supervisor
    from mptsite.server.migrate import upgraded_database

    stop = supervisor.stop_signal()
    with upgraded_database():
        supervisor.declare_queues()
    with supervisor.running_workers([only] if only else list(supervisor.LANES)) as workers:
        click.echo("Working. Press Ctrl-C to stop.", err=True)
        workers.watch(stop)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_data_dir_option
def backup(file: Path, data_dir: Path) -> None:
    """Write the whole embedded install to a zip file. It may be running."""
    _require_embedded("pg_dump")
    folder = data_dir.expanduser()
    write_backup(database=folder / datadir.DATABASE, folder=folder, target=file)
    click.echo(f"The backup is {file}. It holds students' responses and the secret key: keep it safe.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_data_dir_option
def restore(file: Path, data_dir: Path) -> None:
    """Make a new data folder from a backup."""
    _require_embedded("pg_restore")
    restore_backup(source=file, folder=data_dir.expanduser())
    click.echo(f"Restored to {data_dir}. Give that to mpt serve as --data-dir.", err=True)


@click.command()
@click.argument("username")
@click.option("--second-factor", is_flag=True, help="Also remove its authenticator and recovery codes.")
@_data_dir_option
def reset(username: str, second_factor: bool, data_dir: Path) -> None:
    """Give an account a temporary password, and end its sessions, API tokens and any lock-out."""
    _require_database(data_dir)
    _set_up(data_dir)

    from django.conf import settings

    from mptsite.server.migrate import upgraded_database
    from scoring.projects.accounts import LINK_LIFE, reset_account

    with upgraded_database():
        secret = reset_account(username, with_second_factor=second_factor)
    if settings.MPT_LOCAL_SIGN_IN:
        click.echo(f"The new password is {secret}")
        click.echo(f"Sign in with it within {LINK_LIFE.days} days, and then choose another.", err=True)
    else:
        click.echo(f"The link is {secret}")
        click.echo(f"Open it on this server within {LINK_LIFE.days} days, and sign in through the provider.", err=True)


@click.command()
@_data_dir_option
def recover(data_dir: Path) -> None:
    """Remove the second factors that were stored under a secret key which is lost. It asks first."""
    _require_database(data_dir)
    _set_up(data_dir)

    from mptsite.server.migrate import upgraded_database
    from scoring.accounts.second_factors import accounts_with_unreadable_keys, remove_second_factor

    with upgraded_database():
        users = list(accounts_with_unreadable_keys())
    if not users:
        click.echo("Every second factor can be read, so none was removed.", err=True)
        return
    click.echo("\n".join(user.username for user in users))
    click.echo("Their second factors cannot be read with the secret key that this command was given.", err=True)
    click.confirm("Is the server's key the same, and the earlier key lost? Then remove them", abort=True, err=True)
    for user in users:
        remove_second_factor(user)
    click.echo("Removed. These people now sign in without a code. Ask them to set up a second factor again.", err=True)


def _require_database(data_dir: Path) -> None:
    if not (os.environ.get("DATABASE_URL") or (data_dir.expanduser() / datadir.DATABASE).is_file()):
        raise InputError(f"{data_dir} holds no database. Name the server's folder with --data-dir.")


def _require_embedded(tool: str) -> None:
    if os.environ.get("DATABASE_URL"):
        raise InputError(f"DATABASE_URL is set, so the data is not in the data folder. For PostgreSQL, use {tool}.")
