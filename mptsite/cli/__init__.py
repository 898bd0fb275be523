"""The `mpt` command. Each subcommand only translates its arguments and calls an engine or the application."""

import errno
import os
import sqlite3
import sys
from tempfile import gettempdir

import click

from mptsite.cli.cluster import cluster
from mptsite.cli.compare import compare
from mptsite.cli.convert import convert
from mptsite.cli.draft import draft
from mptsite.cli.evaluate import evaluate
from mptsite.cli.learn import learn
from mptsite.cli.link import link
from mptsite.cli.rescue import rescue
from mptsite.cli.score import score
from mptsite.cli.serve import backup, reset, restore, serve, worker
from mptsite.cli.stress import stress
from mptsite.cli.totals import totals
from scoring.engine.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:  # The reader, such as `head`, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.exceptions.Exit(1) from None
        except OSError as error:
            raise click.ClickException(_failure_of(error)) from error
        except sqlite3.OperationalError as error:  # Readers sort large tables in a temporary database.
            raise click.ClickException(f"A temporary file could not be written: {error}.") from error


def _failure_of(error: OSError) -> str:
    if error.filename:
        return f"Could not use {error.filename}: {error.strerror}."
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return f"Could not write to standard output, or to a temporary file in {gettempdir()}: {error.strerror}."
    return error.strerror or str(error)


@click.group(
    cls=_Commands,
    commands=[
        serve,
        worker,
        backup,
        restore,
        reset,
        convert,
        score,
        draft,
        totals,
        learn,
        stress,
        evaluate,
        compare,
        rescue,
        cluster,
        link,
    ],
)
@click.version_option(package_name="mpt-studio")
def main() -> None:
    """MPT Studio: explainable scoring of students' open responses."""
