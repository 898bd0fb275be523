"""Times the gradebook's pages in a small and a large project of made-up students, in processor time."""

import io
import time
from collections.abc import Callable
from functools import partial

import click
from django.core.management import call_command

from benchmarks.review_speed import empty_site

_REPEATS = 5


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _table(students: int, items: int) -> io.BytesIO:
    rows = (f"q{item},s{n:06},{n % 7},{(n * n + item) % 3}\n" for item in range(items) for n in range(students))
    return io.BytesIO(("item,student_id,response,score\n" + "".join(rows)).encode())


def _measure(students: int, items: int) -> dict[str, float]:
    from django.test import Client

    from gradebook.releases import release_scores
    from scoring.imports.options import ImportOptions
    from scoring.imports.run import import_responses
    from scoring.models import Response, User
    from scoring.projects.members import create_project

    user = User.objects.create_user(f"owner{students}")
    project = create_project(name="Speed", owner=user)
    import_responses(
        project=project, user=user, file=_table(students, items), file_name="a.csv", options=ImportOptions()
    )
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    middle = Response.objects.filter(item__project=project, student_id=f"s{students // 2:06}").earliest("pk").pk
    home = project.get_absolute_url()

    def get(address: str) -> None:
        if (status := client.get(address).status_code) != 200:
            raise click.ClickException(f"{address} gave {status}.")

    def fastest(address: str) -> float:
        return min(_seconds(partial(get, address)) for _ in range(_REPEATS))

    return {
        "First page of the grid": fastest(f"{home}students/"),
        "A page in the middle": fastest(f"{home}students/?after={middle}"),
        "A student's page": fastest(f"/responses/{middle}/student/"),
        "Searching": _seconds(partial(get, f"{home}students/?search=s000123")),
        "Item analysis, the first time": _seconds(partial(get, f"{home}analysis/")),
        "Releasing": _seconds(partial(release_scores, project=project, user=user)),
        "A page of the grid, after the release": fastest(f"{home}students/?after={middle}"),
        "The list of changes": _seconds(partial(get, f"{home}release/")),
        "The file for Moodle": _seconds(partial(get, f"{home}send/?file=moodle")),
    }


@click.command(help=__doc__)
@click.option("--students", default=50_000, show_default=True, help="In the large project. The small one has 500.")
@click.option("--items", default=6, show_default=True)
def main(students: int, items: int) -> None:
    with empty_site():
        call_command("migrate", verbosity=0)
        small = _measure(500, items)
        large = _measure(students, items)
    click.echo(f"| Seconds | 500 students | {students:,} students |\n|---|---|---|")
    for name, seconds in small.items():
        click.echo(f"| {name} | {seconds:.3f} | {large[name]:.3f} |")


if __name__ == "__main__":
    main()
