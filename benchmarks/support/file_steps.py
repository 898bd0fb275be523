"""One step of `benchmarks.files`, which prints its figures."""

import json
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import django


def _run(step: str, folder: Path) -> None:
    from mptsite.archives.restoring import restore_project
    from mptsite.archives.writing import archive_chunks
    from scoring.imports.options import ImportOptions
    from scoring.imports.run import import_responses
    from scoring.imports.undo import undo_import
    from scoring.models import Project
    from scoring.scores.export import export_chunks

    project = Project.objects.filter(name=folder.name).earliest("pk")
    user = project.memberships.get().user
    if step in ("import", "again", "scores"):
        with (folder / ("scores" if step == "scores" else "responses")).open("rb") as file:
            import_responses(project=project, user=user, file=file, file_name=step, options=ImportOptions())
    elif step == "restore":
        with (folder / "archive").open("rb") as file:
            restore_project(file=file, user=user)
    elif step == "undo":
        for batch in project.imports.order_by("-pk"):
            undo_import(batch=batch, user=user)
    else:
        with (folder / step).open("wb") as output:
            output.writelines(
                archive_chunks(project) if step == "archive" else export_chunks(list(project.items.all()), step)
            )


def _write_meanwhile(waits: list[float], done: Event) -> None:
    """As a rater on another item would."""
    from scoring.models import User

    while not done.wait(0.2):
        started = time.perf_counter()
        with suppress(django.db.OperationalError):
            User.objects.filter(username="benchmark").update(first_name="")
        waits.append(time.perf_counter() - started)


def _usage() -> tuple[float, float]:
    """Processor seconds and peak megabytes, with those of the process that reads a workbook."""
    own = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(each.ru_utime + each.ru_stime for each in own), max(each.ru_maxrss for each in own) / 1024


def main(step: str, folder: Path) -> None:
    from django.core.management import call_command
    from django.urls import reverse

    from scoring.models import User
    from scoring.projects.members import create_project

    if step == "prepare":
        call_command("migrate", verbosity=0)
        create_project(name=folder.name, owner=User.objects.get_or_create(username="benchmark")[0])
        return
    reverse("projects")  # Loads the whole application, as a server has.
    waits, done = [0.0], Event()
    writer = Thread(target=_write_meanwhile, args=[waits, done], daemon=True)
    writer.start()
    before, started = _usage()[0], time.perf_counter()
    _run(step, folder)
    elapsed = time.perf_counter() - started
    done.set()
    writer.join()
    print(json.dumps([_usage()[0] - before, elapsed, _usage()[1], max(waits)]))


if __name__ == "__main__":
    django.setup()
    main(sys.argv[1], Path(sys.argv[2]))
