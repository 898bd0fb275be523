"""Which rows belong to a project. It is worked out from the foreign keys of every installed app's models."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import ForeignKey, Model, QuerySet

from scoring.models import Project, User

Reference = ForeignKey[Any, Any]


def references(model: type[Model]) -> list[Reference]:
    return [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]


def target_of(reference: Reference) -> type[Model]:
    return reference.remote_field.model


@cache
def _paths() -> dict[type[Model], tuple[Reference, ...]]:
    """The shortest way from each model to its project, by keys that cannot be empty if there is such a way."""
    paths: dict[type[Model], tuple[Reference, ...]] = {Project: ()}
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    models.remove(User)  # An account outlasts the project that it was made for.
    while ways := [
        (model, (field, *paths[target_of(field)]))
        for model in models
        if model not in paths
        for field in references(model)
        if target_of(field) in paths
    ]:
        model, way = min(ways, key=lambda pair: (pair[1][0].null, len(pair[1])))
        paths[model] = way
    return paths


def is_late(reference: Reference) -> bool:
    """Whether it points at a row that may have to be stored after its own, as an item's rubric version is."""
    way = _paths().get(target_of(reference), ())
    return reference.null and reference.model in (target_of(reference), *map(target_of, way))


@cache
def owned_models() -> list[type[Model]]:
    """`Project` first, and each after those that it refers to."""
    needs = {
        model: [target_of(field) for field in references(model) if target_of(field) in _paths() and not is_late(field)]
        for model in _paths()
    }
    return list(TopologicalSorter(needs).static_order())


def owner_of(model: type[Model]) -> Reference:
    """The key by which its rows belong to a project."""
    return _paths()[model][0]


def rows_of(model: type[Model], project: Project) -> QuerySet[Any]:
    path = "__".join(field.name for field in _paths()[model]) or "pk"
    return model._base_manager.filter(**{path: project.pk})
