"""Imports a table of responses, of scores or of items: all of it, or nothing."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from typing import IO

from django.conf import settings
from django.db import DatabaseError, transaction

from scoring.engine.tables.items import ItemTable
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import ReadingOptions, Source
from scoring.engine.tables.responses import ResponseTable
from scoring.imports.items import import_item_table
from scoring.imports.options import Choices, Imported, ImportOptions, Watcher
from scoring.imports.plan import ImportPlan
from scoring.imports.reimport.earlier_tests import EarlierTests
from scoring.imports.scratch_db import ScratchDatabase
from scoring.imports.store import ITEMS_IN_A_STEP, ImportSteps
from scoring.imports.stored_texts import stored_texts
from scoring.imports.undo import take_back_import
from scoring.models import Project, User
from scoring.projects.items import check_scale

_ROWS_IN_ONE_TRANSACTION = 3_000


def import_responses(
    *,
    project: Project,
    user: User,
    file: IO[bytes],
    file_name: str,
    options: ImportOptions,
    watcher: Watcher | None = None,
) -> Imported:
    """A file with ids and scores, and no responses, scores those that are there."""
    watcher, digest = watcher or Watcher(), digest_of(file)
    table = response_table(source_of(file, options, project), options)
    tests = EarlierTests(project, table, options, file_name, digest)
    with sorted_rows(table, tests, options, digest, watcher.between(0, 0.3)) as rows:
        # A small file holds its items throughout, so that no other import can overtake it.
        is_small = rows.count <= _ROWS_IN_ONE_TRANSACTION and len(rows.items) <= ITEMS_IN_A_STEP
        with transaction.atomic() if is_small else nullcontext():
            if is_small:
                list(project.items.filter(key__in=rows.items).select_for_update())
            plan = ImportPlan(rows, watcher.between(0.3, 0.5))
            table.problems.raise_any()
            watcher.approve(plan.changes.counts)
            steps = ImportSteps(plan, user=user, file_name=file_name, watcher=watcher.between(0.5, 0.97))
            try:
                return steps.run()
            except Exception:
                if not is_small:
                    with suppress(DatabaseError):  # As on a full disk. A worker then takes it back later.
                        take_back_import(steps.batch)
                raise


def import_items(
    *,
    project: Project,
    user: User,
    file: IO[bytes],
    file_name: str,
    options: ImportOptions | None = None,
    columns: dict[str, str] | None = None,
    watcher: Watcher | None = None,
) -> Imported:
    """Of the options, it takes the language, the encoding and the sheet. `columns` are as `ItemTable` has them."""
    options, digest = options or ImportOptions(), digest_of(file)
    table = ItemTable(source_of(file, options, project), columns, language=options.language)
    watcher = watcher or Watcher()
    watcher.approve({})
    with transaction.atomic():
        imported = import_item_table(project=project, user=user, table=table, file_name=file_name, digest=digest)
        watcher.finish(imported)
    return imported


def import_as_chosen(
    *, project: Project, user: User, file: IO[bytes], file_name: str, choices: Choices, watcher: Watcher
) -> Imported:
    """Imports items or responses, with the choices that a preview has settled."""
    run = partial(import_items, columns=choices.columns) if choices.holds == "items" else import_responses
    return run(project=project, user=user, file=file, file_name=file_name, options=choices.options(), watcher=watcher)


def digest_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(1 << 20):
        digest.update(block)
    return digest.hexdigest()


def source_of(file: IO[bytes], options: ReadingOptions, project: Project) -> Source:
    """Opens a file for an import into this project."""
    known_items = set(project.items.values_list("key", flat=True))
    return Source(file, options, known_items=known_items, most_bytes=settings.MPT_MAX_UPLOAD_BYTES)


def response_table(source: Source, options: ImportOptions, problems: Problems | None = None) -> ResponseTable:
    return ResponseTable(
        source,
        options.columns,
        language=options.language,
        codes=options.codes,
        is_text_needed=False,
        chooses_attempts=True,
        describes_items=True,
        problems=problems,
    )


def show_stored_texts(table: ResponseTable, tests: EarlierTests, options: ImportOptions) -> None:
    """Lets the items that a table goes to have a say in its language."""
    if table.first_items:
        keys = (tests.key_of(key or options.item) for key in table.first_items)
        table.stored_texts = stored_texts(tests.project, keys)


@contextmanager
def sorted_rows(
    table: ResponseTable, tests: EarlierTests, options: ImportOptions, digest: str, watcher: Watcher
) -> Iterator[ScratchDatabase]:
    tests.require_choice()
    show_stored_texts(table, tests, options)
    if options.scale:
        check_scale(*options.scale)
    with closing(sqlite3.connect("")) as scratch:  # With no name, its file goes with it, even if the process is killed.
        scratch.execute("PRAGMA journal_mode = OFF")
        rows = ScratchDatabase(scratch, table, tests, options, digest)
        rows.read(watcher)
        yield rows
