"""The `mpt` command. Each subcommand only translates its arguments and calls an engine or the application."""

import errno
import gc
import os
import sys
from importlib import import_module

import click

from scoring.engine.cache import rare_garbage_collection
from scoring.engine.errors import InputError

_COMMANDS = {
    "backup": ("serve", "Write the whole embedded install to a zip file."),
    "cluster": ("cluster", "Group each item's responses that are alike."),
    "compare": ("compare", "Compare two texts by their longest common subsequence."),
    "convert": ("convert", "Write a file that can be imported as a plain table."),
    "draft": ("draft", "Draft a first rubric from an item's model answers."),
    "evaluate": ("evaluate", "Compare machine scores with human scores."),
    "learn": ("learn", "Learn a rubric from scored responses."),
    "link": ("link", "Link the responses that say the same thing."),
    "recover": ("serve", "Remove the second factors whose secret key is lost."),
    "rescue": ("rescue", "Learn a tolerance for near misses from human scores."),
    "reset": ("serve", "Give an account a temporary password."),
    "restore": ("serve", "Make a new data folder from a backup."),
    "score": ("score", "Score responses against a rubric, and explain each score."),
    "serve": ("serve", "Start the web application and its workers."),
    "stress": ("stress", "Make gamed responses, and show which earn credit."),
    "totals": ("totals", "Add up each student's scores."),
    "worker": ("serve", "Start the Celery workers alone."),
}
"""Each command's module and its line in `mpt --help`. A module is imported only when its command is run."""


class _Commands(click.Group):
    """Holds only a name and a summary of each command, until one is chosen."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = f"{__name__}.{_COMMANDS[cmd_name][0]}"
        if name not in sys.modules:
            # pydantic would look through every installed package for plugins, of which MPT Studio uses none.
            os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
            with rare_garbage_collection():
                import_module(name)
                gc.freeze()  # Modules are never garbage, and walking them takes a tenth of a short run.
        command: click.Command = getattr(sys.modules[name], cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group(commands=self.commands).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> object:
        import sqlite3  # `mpt --help` need not wait for it.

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
    from tempfile import gettempdir

    if error.filename:
        return f"Could not use {error.filename}: {error.strerror}."
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return f"Could not write to standard output, or to a temporary file in {gettempdir()}: {error.strerror}."
    return error.strerror or str(error)


@click.group(cls=_Commands, commands=[click.Command(name, short_help=line) for name, (_, line) in _COMMANDS.items()])
@click.version_option(package_name="mpt-studio")
def main() -> None:
    """MPT Studio: explainable scoring of students' open responses."""
