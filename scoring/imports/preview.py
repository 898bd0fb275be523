"""Reads a whole file as an import would, and says what would come of it. Nothing is stored."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, Any

from django.db import transaction
from pydantic import BaseModel

from scoring.engine.errors import InputError
from scoring.engine.points import Points, described_scale, scale_of
from scoring.engine.prompts.words import prompt_in_one_line, prompt_words
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import Span
from scoring.engine.tables.cells import parse_score, without_maximum
from scoring.engine.tables.column_guesses import guess_columns, guess_note
from scoring.engine.tables.found import listed
from scoring.engine.tables.items import ItemTable
from scoring.engine.tables.language.finding import WhichLanguageError
from scoring.engine.tables.problems import BadRowsError, CellProblem, Problems
from scoring.engine.tables.reading import Shape, Source
from scoring.engine.tables.responses import ResponseRow
from scoring.engine.tables.workbooks import WhichSheetError
from scoring.engine.text import shortened
from scoring.imports.file_table import FileTable, file_table
from scoring.imports.items import import_item_table
from scoring.imports.options import Choices, Watcher
from scoring.imports.plan import COUNTS, ImportPlan
from scoring.imports.reimport.changes import Correction, Corrections, Kind, item_changes
from scoring.imports.reimport.earlier_items import corrected_item
from scoring.imports.reimport.earlier_tables import WhichTableError
from scoring.imports.reimport.earlier_tests import EarlierTests
from scoring.imports.run import digest_of, response_table, show_stored_texts, sorted_rows, source_of
from scoring.imports.stored_texts import stored_texts
from scoring.models import Item, Project, User
from scoring.projects.items import item_keys

MOST_PROBLEMS = 10_000
_FIRST_ROWS, _TELLING_ROWS, _SEARCHED_ROWS = 6, 3, 5_000
_LONGEST_SAMPLE = 4_000
_MOST_CODES = 40


class PreviewRow(BaseModel):
    number: int
    item: str
    text: str
    language: str
    key: str = ""
    spans: list[Span] = []
    marks: list[str] = []


class ItemChange(BaseModel):
    key: str
    is_new: bool
    kind: str
    min_score: Points
    max_score: Points
    step: Points = 1
    counts: dict[str, int] = {}
    prompt: str = ""
    """That of a new item, if a platform's file has it."""

    @property
    def scale(self) -> str:
        """Such as "0 to 2 in half points"."""
        return described_scale(scale_of(self.min_score, self.max_score, self.step))

    @classmethod
    def of(cls, item: Item, *, is_new: bool, counts: dict[str, int], prompt: str = "") -> "ItemChange":
        scale: dict[str, Any] = {"min_score": item.min_score, "max_score": item.max_score, "step": item.step}
        return cls(
            key=item.key,
            is_new=is_new,
            kind=item.get_kind_display(),
            counts=counts,
            prompt=shortened(prompt_in_one_line(prompt), 200),
            **scale,
        )


class ScoreCell(BaseModel):
    text: str
    count: int
    is_code: bool


class Preview(BaseModel):
    choices: Choices
    """As they were settled. An import takes exactly these."""
    description: str = ""
    encoding: str = ""
    sheets: list[str] = []
    delimiter: str = ""
    table: FileTable | None = None
    shape: Shape = ""
    has_attempts: bool = False
    has_parts: bool = False
    is_scores_alone: bool = False
    """Whether a platform's file only scores responses that are there."""
    samples: list[PreviewRow] = []
    score_cells: list[ScoreCell] = []
    items: list[ItemChange] = []
    totals: dict[str, int] = {}
    changes: list[Correction] = []
    """The first of each kind, of those that the user may see."""
    change_counts: dict[str, int] = {}
    earlier_tables: dict[str, str] = {}
    """Those that a file with no ids may correct, each with its file's name."""
    corrected_table: str = ""
    asks_for_table: bool = False
    """Whether the user has to say if the file corrects one of them."""
    earlier_tests: dict[str, str] = {}
    """Those whose items have a wide table's ids, each with its file's name."""
    chosen_test: str = ""
    """It is empty if the user has yet to choose among `earlier_tests`."""
    language: str = ""
    """That of the rows that name none, as it was chosen or found."""
    language_note: str = ""
    """What the language was found from."""
    language_doubt: str = ""
    """Why the user has to choose the language, if they do."""
    warnings: list[str] = []
    refusal: list[str] = []
    """What stopped the reading."""
    problems: list[CellProblem] = []

    @property
    def is_fit(self) -> bool:
        return not (self.refusal or self.problems)

    @property
    def asks_for_test(self) -> bool:
        """Whether the user has to say which test the file is of."""
        return bool(self.earlier_tests) and not self.chosen_test

    @property
    def is_plain(self) -> bool:
        """Whether it only adds, and nothing is guessed in doubt, left out or replaced."""
        return not (self.warnings or self.totals.get("replaced") or self.change_counts.keys() - {Kind.SCORE_ADDED})

    @property
    def scores_added(self) -> int:
        """How many scores go where there was none."""
        return self.totals.get("scores_of_added", 0) + self.change_counts.get(Kind.SCORE_ADDED, 0)


def preview_import(
    *, project: Project, user: User, file: IO[bytes], file_name: str, choices: Choices, watcher: Watcher | None = None
) -> Preview:
    preview, problems, digest = Preview(choices=choices), Problems(MOST_PROBLEMS), digest_of(file)
    try:
        source = source_of(file, choices, project)
        preview.sheets, preview.encoding = source.sheets, source.encoding
        try:
            guess = guess_columns(source)
            preview.choices = choices.settled(guess, file_name)
        finally:  # A table that cannot be read this way is shown too, so that its user can see why.
            preview.table, preview.delimiter = file_table(source, preview.choices), source.delimiter
        preview.description, preview.choices.sheet = str(source), source.sheet or ""
        preview.shape = source.shape
        preview.has_parts = bool(source.reshaped and source.reshaped.has_parts)
        if preview.choices.holds == "items":
            _try_items(preview, project, user, source, problems)
        else:
            if preview.choices.columns["response"] == guess.columns["response"]:
                preview.warnings += guess_note(guess.columns["response"])
            if preview.choices.guessed_item and not choices.item:
                _take_earlier_item(preview, project, source)
            _try_responses(preview, project, user, source, problems, digest, file_name, watcher or Watcher())
    except WhichSheetError:
        preview.refusal = ["The table could be on more than one sheet. Choose one."]
    except WhichTableError as error:
        preview.refusal, preview.earlier_tables, preview.asks_for_table = list(error.problems), error.names, True
    except WhichLanguageError as error:
        preview.refusal, preview.language_doubt = list(error.problems), error.cause
    except BadRowsError as error:  # A wide table's misshapen rows are found before `problems` is in use.
        preview.refusal = [] if problems.found else list(error.problems)
    except InputError as error:
        preview.refusal = list(error.problems)
    preview.problems = sorted(problems.found, key=lambda problem: problem.row)
    if earlier := project.imports.filter(digest=digest, undone_by=None).order_by("pk").last():
        preview.warnings.insert(0, f"This very file was imported on {earlier.created_at:%Y-%m-%d}, as {earlier}.")
    return preview


def _take_earlier_item(preview: Preview, project: Project, source: Source) -> None:
    """A corrected copy often has another name than its original, and would become a second item."""
    choices = preview.choices
    # Only the texts are compared, so the language need not be found.
    options = choices.options().model_copy(update={"language": choices.language or DEFAULT_LANGUAGE})
    if item := corrected_item(project, response_table(source, options, Problems(10**9)), choices.item):
        choices.item = choices.guessed_item = item.key
        preview.warnings.append(
            f'The file names no item, and most of its responses are those of the item "{item.key}", so it goes there. '
            "If that is wrong, name another item in the preview."
        )


def _try_responses(
    preview: Preview,
    project: Project,
    user: User,
    source: Source,
    problems: Problems,
    digest: str,
    file_name: str,
    watcher: Watcher,
) -> None:
    options = preview.choices.options()
    table = response_table(source, options, Problems(10**9))
    preview.has_attempts = table.has_attempts
    tests = EarlierTests(project, table, options, file_name, digest)
    preview.earlier_tests, preview.chosen_test = tests.names, tests.chosen
    show_stored_texts(table, tests, options)
    preview.language, preview.language_note = table.language.tag, table.language.note
    chosen = item_keys(project)(options.item)
    rows_of_item = (row for row in table.rows() if not (chosen and row.item) or tests.key_of(row.item) == chosen)
    with suppress(InputError):  # The full reading meets the same fault, and reports it.
        for row in _telling(rows_of_item):
            marks = [code or ("" if score is None else str(score)) for score, code in row.marks]
            said = {"text": row.response[:_LONGEST_SAMPLE], "spans": row.spans[:50], "language": row.language}
            ids = {
                "item": shortened(tests.key_of(row.item) if row.item else chosen, 200),
                "key": shortened(row.response_id or row.student_id),
            }
            preview.samples.append(PreviewRow(number=row.number, marks=marks, **ids, **said))
    table = response_table(source, options, problems)
    try:
        with sorted_rows(table, tests, options, digest, watcher.between(0, 0.6)) as rows:
            preview.has_attempts |= rows.has_repeats
            plan = ImportPlan(rows, watcher.between(0.6, 1))
    finally:
        cells = [ScoreCell(text=cell, count=count, is_code=_is_code(cell)) for cell, count in table.score_cells.items()]
        cells = [cell for cell in cells if cell.text.strip() and len(cell.text) <= 40]
        preview.score_cells = sorted(cells, key=lambda cell: (not cell.is_code, cell.text))[:_MOST_CODES]
        preview.warnings += table.suspicions.warnings()
    preview.warnings += plan.warnings()
    preview.is_scores_alone = table.is_scores_alone
    preview.totals = {name: plan.total(name) for name in (*COUNTS, "corrected", "scores_of_added")}
    preview.totals["replaced"] = rows.replaced
    preview.changes, preview.change_counts = plan.changes.shown_to(user, project), dict(plan.changes.counts)
    preview.earlier_tables, preview.corrected_table = plan.earlier_tables.names, plan.earlier_tables.corrected
    for item_plan in plan.items:
        counts, found = {name: getattr(item_plan, name) for name in COUNTS}, rows.found_items.get(item_plan.item.key)
        prompt = found.prompt if found and item_plan.is_new else ""
        preview.items.append(ItemChange.of(item_plan.item, is_new=item_plan.is_new, counts=counts, prompt=prompt))


def _telling(rows: Iterator[ResponseRow]) -> Iterator[ResponseRow]:
    """The first rows, and then some that show whether the encoding is right, and some with markup."""
    first, accented, in_language = _FIRST_ROWS, _TELLING_ROWS, _TELLING_ROWS
    for row in islice(rows, _SEARCHED_ROWS):
        is_accented, is_marked_up = not row.response.isascii(), "\\" in row.response or "<m" in row.response
        if first > 0 or (is_accented and accented > 0) or (is_marked_up and in_language > 0):
            first, accented, in_language = first - 1, accented - is_accented, in_language - is_marked_up
            yield row


def _is_code(cell: str) -> bool:
    try:
        parse_score(without_maximum(cell))
    except ValueError:
        return True
    return False


def _try_items(preview: Preview, project: Project, user: User, source: Source, problems: Problems) -> None:
    """Whether an item may change is known only to the code that changes it, so that runs and is rolled back."""
    choices = preview.choices
    table = ItemTable(source, choices.columns, language=choices.language, problems=Problems(10**9))
    said = table.read(item_keys(project), partial(stored_texts, project))
    preview.language, preview.language_note = table.language.tag, table.language.note
    for key, own in islice(said.items(), _FIRST_ROWS):
        for language, text in islice((own.stimuli | own.prompts).items(), 2):
            preview.samples.append(
                PreviewRow(number=own.row, item=key, text=prompt_words(text)[:_LONGEST_SAMPLE], language=language)
            )
    table = ItemTable(source, choices.columns, language=choices.language, problems=problems)
    with transaction.atomic():
        imported = import_item_table(project=project, user=user, table=table, file_name="", digest="")
        transaction.set_rollback(True)
    preview.warnings += imported.warnings
    unused = [name for name in choices.header if name and name not in choices.columns.values()]
    if unused and not source.reshaped:
        preview.warnings.append(f"These columns are not used: {listed(unused)}.")
    changes = imported.batch.item_changes
    replaced = Corrections()
    for key, states in changes.items():
        for change in item_changes(said[key].row, key, states["before"], states["after"]) if states["before"] else ():
            replaced.add(change)
    preview.changes, preview.change_counts = replaced.shown_to(user, project), dict(replaced.counts)
    preview.totals = {name: getattr(imported.batch, name) for name in COUNTS}
    preview.items = [
        ItemChange.of(item, is_new=item in imported.new_items, counts={"revised": item.key in changes})
        for item in imported.items
    ]
