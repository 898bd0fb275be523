"""The parts of the benchmark `board` that need Django set up."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.wsgi import get_wsgi_application
from django.test import Client
from playwright.sync_api import Browser, Locator, Page
from waitress import create_server

from authoring.engine.learning.examples import Example
from clustering.board.screens import open_screen
from scoring.engine.tables.items import ItemRows
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.jobs.runner import run_job
from scoring.models import Item, Job, User
from scoring.projects.members import create_project

_READING_MILLISECONDS = 800
_IDLE = '#task[aria-busy="false"]'


class Effort(NamedTuple):
    responses: int
    right: int
    screens: int
    scoring_keys: int
    enter_keys: int

    @property
    def keys(self) -> int:
        return self.scoring_keys + self.enter_keys


@contextmanager
def signed_in(browser: Browser) -> Iterator[tuple[Page, User]]:
    """Serves the site from this process until it ends, and gives a page on which a new user is signed in."""
    server = create_server(StaticFilesHandler(get_wsgi_application()), host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    url = f"http://127.0.0.1:{server.effective_port}"
    user, client = User.objects.create_user("rater"), Client()
    client.force_login(user)
    with browser.new_context(base_url=url, viewport={"width": 1280, "height": 800}) as context:
        context.add_cookies([{"name": name, "value": own.value, "url": url} for name, own in client.cookies.items()])
        yield context.new_page(), user


def new_item(user: User, key: str, examples: Sequence[Example], texts: ItemRows, *, with_model_answers: bool) -> Item:
    """It has no scores. A response's id is its place among the examples."""
    table = io.StringIO()
    rows = [(place, example.response, example.language) for place, example in enumerate(examples)]
    csv.writer(table).writerows([("response_id", "response", "language"), *rows])
    project = create_project(name="Benchmark", owner=user)
    options = ImportOptions(item=key, scale=(0, texts.details["max_score"]))
    file = io.BytesIO(table.getvalue().encode())
    import_responses(project=project, user=user, file=file, file_name="responses.csv", options=options)
    item = project.items.get()
    for language, prompt in texts.prompts.items():
        answers = texts.model_answers.get(language, []) if with_model_answers else []
        item.texts.update_or_create(language=language, defaults={"prompt": prompt, "model_answers": answers})
    _run_jobs(item)
    return item


def finish_item(page: Page, item: Item, user: User, examples: Sequence[Example], shots: Path | None) -> Effort:
    """Works through the board by keyboard alone."""
    screens = scoring_keys = enter_keys = 0
    page.goto(f"/items/{item.pk}/board/")
    page.wait_for_selector(_IDLE, timeout=0)
    while tasks := open_screen(item, user):
        screens += 1
        page.wait_for_timeout(_READING_MILLISECONDS)
        for task in tasks:
            card = page.locator(f'.board-card[data-place="{task.place}"]')
            scoring_keys += _put_right(page, card, str(examples[int(task.response.key)].score))
        if shots:
            page.screenshot(path=shots / f"{item.key}-{screens}.png")
        while tasks[0] in open_screen(item, user):
            page.keyboard.press("Enter")
            enter_keys += 1
            page.wait_for_selector(_IDLE, timeout=0)
        _run_jobs(item)
    finals = item.current_responses().values_list("key", "final__score")
    right = sum(score == examples[int(key)].score for key, score in finals)
    return Effort(len(examples), right, screens, scoring_keys, enter_keys)


def _put_right(page: Page, card: Locator, score: str) -> int:
    """Gives the number of keys that it took: the card's letter, and then the score if it is still wrong."""
    given, letter, is_outlined = card.evaluate(
        "(card) => [card.dataset.given, card.dataset.key, card.matches('.current')]"
    )
    if given == score:
        return 0
    if not is_outlined:
        page.keyboard.press(letter)
    typed = "" if card.get_attribute("data-given") == score else score
    page.keyboard.type(typed)
    return (not is_outlined) + len(typed)


def _run_jobs(item: Item) -> None:
    for job in item.jobs.filter(state=Job.State.QUEUED):
        run_job(job.pk)
