"""What a report is judged by: a profile, and the columns that name subgroups."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import urlencode

from scoring.engine.evaluation.cases import LANGUAGE
from scoring.engine.evaluation.checks import Profile
from scoring.engine.evaluation.subgroups import MOST_GROUPS
from scoring.models import Item, Project, ReportDefaults
from scoring.reports.cache import cached, responses_stamp
from scoring.scores.attributes import answer_columns

_LONGEST_GROUP_NAME = 60
_MACHINE_COLUMNS = ("machine_score", "trait:")


class Options(NamedTuple):
    profile: Profile = Profile.STANDARD
    subgroups: tuple[str, ...] = ()
    """Besides language, which always counts."""

    @property
    def columns(self) -> list[str]:
        return [LANGUAGE, *self.subgroups]

    @property
    def query(self) -> str:
        return urlencode({"profile": self.profile, "by": self.subgroups}, doseq=True)


def default_options(project: Project) -> Options:
    stored = ReportDefaults.objects.filter(project=project).first()
    return Options(Profile(stored.profile), tuple(stored.subgroups)) if stored else Options()


def options_for(item: Item) -> Options:
    """The project's, without the columns that this item lacks."""
    options = default_options(item.project)
    usable = subgroup_columns(item) if options.subgroups else []
    return options._replace(subgroups=tuple(name for name in usable if name in options.subgroups))


def adopt_options(*, item: Item, options: Options) -> None:
    """As the project's. Columns that only its other items have stay as they were."""
    offered = subgroup_columns(item)
    kept = [name for name in default_options(item.project).subgroups if name not in offered]
    defaults = {"profile": options.profile, "subgroups": [*kept, *options.subgroups]}
    ReportDefaults.objects.update_or_create(project=item.project, defaults=defaults)


def subgroup_columns(item: Item) -> list[str]:
    """Those with a few short values. Any other is an id or free text, and would give held-out responses away."""
    columns = cached(("subgroups", responses_stamp(item)), lambda: _subgroup_columns(item))
    answers = answer_columns(item) if columns else set()
    return [name for name in columns if name not in answers]


def _subgroup_columns(item: Item) -> list[str]:
    values: dict[str, set[str]] = defaultdict(set)
    filled: dict[str, int] = defaultdict(int)
    for cells in item.current_responses().order_by("pk").values_list("attributes", flat=True).iterator():
        for name, cell in cells.items():
            filled[name] += 1
            if len(values[name]) < MOST_GROUPS:
                values[name].add(cell.strip())
    return [
        name
        for name, own in values.items()
        if name != LANGUAGE
        and not name.startswith(_MACHINE_COLUMNS)
        and 1 < len(own) < min(MOST_GROUPS, filled[name] / 2 + 1)
        and max(map(len, own)) <= _LONGEST_GROUP_NAME
    ]
