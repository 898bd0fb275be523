"""What an archive holds: every field of every model that belongs to a project, except what is named here."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from django.db.models import Field, Model
from pydantic import BaseModel

from scoring.projects.owned_rows import owned_models

FORMAT = 1
MANIFEST = "manifest.json"
APPS = ("scoring", "authoring", "clustering", "gradebook", "raters")
LEFT_OUT = {
    "scoring.user": "Only the username is carried, in the manifest.",
    "scoring.user_groups": "Part of an account.",
    "scoring.user_user_permissions": "Part of an account.",
    "scoring.membership": "An archive gives nobody access. The manifest lists the members.",
    "scoring.upload": "A file that is not imported yet.",
    "scoring.uploadpart": "A file that is not imported yet.",
    "scoring.job.upload": "A file that is not imported yet.",
    "scoring.staging": "Marks a hidden project.",
    "scoring.worker": "A process of this install.",
    "scoring.finalscore.is_announced": "Says what this install has told other systems.",
    "scoring.blindturn": "Work in progress.",
    "scoring.chunk": "Work in progress.",
    "authoring.batch": "Work in progress.",
    "authoring.share": "Work in progress.",
}
"""Models and fields, each with the reason."""

Row = dict[str, Any]


class Upgrade(NamedTuple):
    """Takes the tables of one format to the next."""

    tables: Mapping[str, str | None] = {}
    """The new name of each that was renamed, and None for each that was dropped."""
    row: Callable[[str, Row], Row] = lambda table, row: row
    """Given the table's new name."""


UPGRADES: dict[int, Upgrade] = {}
"""By the format that each starts from. A migration that only adds models, or fields with defaults, needs none.

One that renames, removes or changes the meaning of anything raises `FORMAT` and adds its step here.
"""


class TableEntry(BaseModel):
    fields: list[str]
    rows: int


class MemberEntry(BaseModel):
    username: str
    role: str
    languages: list[str]


class Manifest(BaseModel):
    product: Literal["MPT Studio"] = "MPT Studio"
    format: int
    made_at: datetime
    people: dict[int, str]
    """The username of each account that a row names."""
    members: list[MemberEntry]
    tables: dict[str, TableEntry]
    """Each is a file of JSON Lines, with a row's fields as a list on each line, in the order of their ids."""


def name_of(model: type[Model]) -> str:
    return model._meta.label_lower


def carried_models() -> list[type[Model]]:
    """Each after those that it refers to."""
    return [model for model in owned_models() if model._meta.app_label in APPS and name_of(model) not in LEFT_OUT]


def carried_fields(model: type[Model]) -> list["Field[Any, Any]"]:
    """The primary key first."""
    fields = [field for field in model._meta.concrete_fields if f"{name_of(model)}.{field.name}" not in LEFT_OUT]
    return sorted(fields, key=lambda field: not field.primary_key)
