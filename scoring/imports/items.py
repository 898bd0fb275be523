"""Imports a table of items: their titles, kinds, scales, prompts, stimuli, model answers and guides."""

from functools import partial
from typing import Any

from django.db import transaction

from scoring.engine.errors import InputError
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import step_of
from scoring.engine.prompts.pictures import length_problem
from scoring.engine.tables.items import ITEM_TEXTS, ItemRows, ItemTable
from scoring.imports.hottexts import hottexts_to_keep
from scoring.imports.options import Imported
from scoring.imports.reimport.changes import item_texts
from scoring.imports.scratch_db import MOST_ITEMS
from scoring.imports.stored_texts import stored_texts
from scoring.jobs.queue import start_job
from scoring.models import Import, Item, ItemText, Job, Project, User
from scoring.models.items import KEY_LENGTH, LANGUAGE_LENGTH
from scoring.projects.items import create_item, item_keys, published_stimuli, update_item

State = dict[str, Any]
"""What `update_item` takes."""
_TITLE_LENGTH = 200


def state_of(item: Item) -> State:
    """What an import may change of an item, as it stands now."""
    stored = list(item.texts.all())
    details = {name: getattr(item, name) for name in ("title", "kind", "min_score", "max_score", "step")}
    texts = {
        name: {text.language: value for text in stored if (value := getattr(text, field))}
        for name, field in ITEM_TEXTS.items()
    }
    return _state(details, texts)


def _state(details: State, texts: State) -> State:
    # An undo compares states, and those that earlier releases recorded have only prompts and stimuli, and no step.
    details = {name: value for name, value in details.items() if (name, value) != ("step", 1)}
    return details | {name: texts[name] for name in ITEM_TEXTS if texts[name] or name in ("prompts", "stimuli")}


def put_in_state(item: Item, state: State, user: User) -> None:
    now = state_of(item)
    for language in published_stimuli(item):
        if state["stimuli"].get(language) != now["stimuli"].get(language):
            raise InputError(f"Its stimulus in {language} is part of the published rubric. Change it in a draft.")
    empty = {field: getattr(ItemText(), field) for field in ITEM_TEXTS.values()}
    texts = {
        name: dict.fromkeys(now.get(name, ()), empty[field]) | state.get(name, {}) for name, field in ITEM_TEXTS.items()
    }
    whole_state: State = {"step": 1} | state | texts
    update_item(item=item, user=user, **whole_state)
    item.texts.filter(**empty).delete()
    if state.get("model_answers") != now.get("model_answers") and item.responses.exists():
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)  # Proposed scores follow the model answers.


@transaction.atomic
def import_item_table(*, project: Project, user: User, table: ItemTable, file_name: str, digest: str) -> Imported:
    """An empty cell leaves what the item has. A new one is scored 0 to 1, and is highlighted if it has a stimulus."""
    table.table.require(table.columns["item"] or "item")
    said = table.read(item_keys(project), partial(stored_texts, project))
    if not 0 < len(said) <= MOST_ITEMS:
        table.problems.raise_any()
        raise InputError(f"A file may have at most {MOST_ITEMS:,} items." if said else "The file has no items.")
    known = {item.key: item for item in project.items.filter(key__in=said).select_for_update()}
    batch = Import(project=project, file_name=file_name[:255], digest=digest, created_by=user, is_of_items=True)
    items, new_items = [], []
    for key, rows in said.items():
        before = state_of(known[key]) if key in known else None
        after = _state_after(before, rows)
        try:
            _check(key, after)
            item = known.get(key) or create_item(project=project, key=key, min_score=0, max_score=1)
            if after != before:
                put_in_state(item, after, user)
                batch.item_changes[key] = {"before": before, "after": after} | hottexts_to_keep(table.table.source, key)
        except InputError as error:
            table.problems.add(rows.row, table.columns["item"], str(error))
            continue
        items.append(item)
        new_items += [] if before else [item]
    table.problems.raise_any()
    batch.added, batch.revised = len(new_items), len(batch.item_changes) - len(new_items)
    batch.unchanged = len(items) - len(batch.item_changes)
    batch.save()
    return Imported(batch, items, new_items, 0, warnings=tuple(table.notes()))


def _state_after(before: State | None, rows: ItemRows) -> State:
    state: State = before or {
        "title": "",
        "kind": "highlight" if rows.stimuli else "math",
        "min_score": 0,
        "max_score": rows.details.get("min_score", 0) + 1,
    }
    details = state | rows.details
    if "step" not in rows.details:
        details["step"] = step_of([details.get("step"), details["min_score"], details["max_score"]])
    return _state(details, {name: state.get(name, {}) | getattr(rows, name) for name in ITEM_TEXTS})


def _check(key: str, state: State) -> None:
    if not key:
        raise InputError("it is empty.")
    texts = [("id", key, KEY_LENGTH), ("title", state["title"], _TITLE_LENGTH)]
    for (name, language), text in item_texts(state).items():
        if name not in ("prompt", "guide"):
            texts.append((f"{name} in {language}", text, MAX_CHARACTERS))
        elif problem := length_problem(text):
            raise InputError(f"Its {name} in {language} {problem}.")
        texts.append(("language", language, LANGUAGE_LENGTH))
    for name, text, limit in texts:
        if len(text) > limit:
            raise InputError(f"Its {name} is longer than {limit:,} characters.")
