import os
from pathlib import Path

import click

from mptsite import datadir


@click.command()
@click.option("--demo", is_flag=True, help="Add the demo project, unless it is there already.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    envvar=datadir.VARIABLE,
    default=datadir.DEFAULT,
    show_default=True,
    help="Where the database and the generated secrets are kept.",
)
def serve(demo: bool, port: int, data_dir: Path) -> None:
    """Start the web application and its Celery worker on this computer."""
    import django  # Only this command needs it.

    os.environ[datadir.VARIABLE] = str(data_dir.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "mptsite.settings"
    django.setup()

    from mptsite import embedded

    embedded.serve(port=port, with_demo=demo)
