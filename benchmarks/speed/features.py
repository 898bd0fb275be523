"""The rows of the table: what each feature takes through each interface. Later ones use what earlier ones stored."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import mpt_studio
from benchmarks.speed.samples import KINDS, Sample

if TYPE_CHECKING:  # It needs Django set up.
    from benchmarks.speed.site import Site

INTERFACES = ("page", "api", "job", "command", "python")
MOST_SINGLE_POSTS = 300
_BATCH = 1000
_WITH_TRAITS = ("math", "prose")
_PROJECT = ()
InSite = Callable[["Site", Sample], object]


class Feature(NamedTuple):
    name: str
    kinds: Sequence[str]
    """It has a row for each. With none, it has one row, for the whole project."""
    page: InSite | None = None
    api: InSite | None = None
    job: InSite | None = None
    """What a worker does after the page or the API has asked for it."""
    command: Callable[[Sample], Sequence[object]] | None = None
    python: Callable[[Sample], object] | None = None
    is_needed: bool = False
    """Its page and its job are run even if they are not timed, since later features use what they store."""


def _job(kind: str) -> InSite:
    return lambda site, sample: site.run_jobs(kind, site.items[sample.kind])


def _upload(site: "Site", sample: Sample, **fields: str) -> None:
    with sample.table.open("rb") as file:
        site.submit("import", site.project, file=file, **fields)


def _post_file(site: "Site", sample: Sample, **query: str) -> None:
    site.post(f"projects/{site.api_project}/imports/", sample.table.read_bytes(), file_name="a.csv", **query)


def _as_posted(sample: Sample, prefix: str, count: int | None = None) -> list[dict[str, Any]]:
    return [
        {"response_id": f"{prefix}{at}", "text": text, "language": language, "spans": [span] if span else []}
        for at, (text, _, language, span) in enumerate(sample.responses[:count])
    ]


def _post_batches(site: "Site", sample: Sample) -> None:
    rows = [row | {"item": sample.kind} for row in _as_posted(sample, "batch")]
    for start in range(0, len(rows), _BATCH):
        site.deliver(f"projects/{site.api_project}/responses/", {"responses": rows[start : start + _BATCH]})


def _post_singly(site: "Site", sample: Sample) -> None:
    for row in _as_posted(sample, "single", MOST_SINGLE_POSTS):
        site.deliver(f"items/{site.api_items[sample.kind]}/responses/", row)


def _publish(site: "Site", sample: Sample) -> None:
    site.view("publish", site.drafts[sample.kind])
    site.submit("publish", site.drafts[sample.kind], revision=1)


def _in_editor(name: str) -> InSite:
    return lambda site, sample: site.ask(name, site.drafts[sample.kind], rubric=sample.source.rubric_file.read_text())


def _count(site: "Site", _: Sample) -> None:
    """As a browser does, until every item is counted."""
    page = site.view("project", site.project)
    while b'hx-get="?fresh"' in page:
        page = site.view("project", site.project, fresh="")


def _symbols(sample: Sample) -> Any:
    return "actions" if sample.kind == "actions" else "graphemes"


def _rescue(sample: Sample) -> list[object]:
    return ["rescue", sample.table, "--rubric", sample.source.rubric_file]


def _page_of(name: str, *numbers: int) -> InSite:
    return lambda site, sample: site.view(name, site.items[sample.kind], *numbers)


def _project_page(name: str, **query: str) -> InSite:
    return lambda site, _: site.view(name, site.project, **query)


def _item_route(path: str) -> InSite:
    return lambda site, sample: site.get(f"items/{site.items[sample.kind]}/{path}")


def _project_route(path: str, **query: str) -> InSite:
    return lambda site, _: site.get(f"projects/{site.project}/{path}", **query)


def _post_to_item(path: str, body: object = b"") -> InSite:
    return lambda site, sample: site.post(f"items/{site.items[sample.kind]}/{path}", body)


def _follow_feed(site: "Site", _: Sample) -> None:
    page = {"cursor": "", "has_more": True}
    while page["has_more"]:
        cursor = {"cursor": str(page["cursor"])} if page["cursor"] else {}
        page = json.loads(site.get(f"projects/{site.project}/score-changes/", limit="1000", **cursor))


FEATURES = [
    Feature(
        "read",
        KINDS,
        page=lambda site, sample: _upload(site, sample, preview="1"),
        api=lambda site, sample: _post_file(site, sample, preview="true"),
        job=lambda site, _: site.run_jobs("check"),
        command=lambda sample: ["convert", sample.table],
        python=lambda sample: mpt_studio.read_responses(sample.table),
    ),
    Feature("import", KINDS, page=_upload, api=_post_file, is_needed=True),
    Feature("edit", KINDS, page=_in_editor("preview")),
    Feature(
        "stress",
        _WITH_TRAITS,
        page=_in_editor("stress"),
        api=lambda site, sample: site.get(f"drafts/{site.drafts[sample.kind]}/stress/"),
        command=lambda sample: ["stress", sample.source.rubric_file, sample.table],
    ),
    Feature(
        "score",
        KINDS,
        page=_publish,
        api=_post_batches,
        job=_job("score"),
        command=lambda sample: ["score", sample.source.rubric_file, sample.table],
        python=lambda sample: mpt_studio.score(sample.source.rubric_file, sample.texts, **sample.details),
        is_needed=True,
    ),
    Feature("score singly", KINDS, api=_post_singly),
    Feature(
        "cluster",
        KINDS,
        job=_job("cluster"),
        command=lambda sample: ["cluster", sample.table, "--symbols", _symbols(sample)],
        python=lambda sample: mpt_studio.cluster(
            sample.texts, sample.scores, symbols=_symbols(sample), **sample.details
        ),
        is_needed=True,
    ),
    Feature("list clusters", KINDS, page=_page_of("clusters"), api=_item_route("clusters/")),
    Feature(
        "link",
        ("highlights",),
        page=lambda site, sample: site.submit("survey", site.items[sample.kind]),
        api=_post_to_item("survey/"),
        job=_job("link"),
        command=lambda sample: ["link", sample.table, "--items", sample.items],
    ),
    Feature(
        "evaluate",
        KINDS,
        page=_page_of("report", 1),
        api=_item_route("versions/1/report/"),
        command=lambda sample: ["evaluate", sample.scored],
        python=lambda sample: mpt_studio.evaluate([row.score for row in sample.responses], sample.machine_scores),
    ),
    Feature(
        "draft",
        _WITH_TRAITS,
        page=lambda site, sample: site.submit("draft-from-answers", site.items[sample.kind]),
        api=_post_to_item("drafts/from-model-answers/"),
        command=lambda sample: ["draft", sample.items, "--responses", sample.table, "-o", sample.folder / "out.json"],
        python=lambda sample: mpt_studio.draft(
            sample.source.model_answers, max_score=sample.source.max_score, responses=sample.texts
        ),
    ),
    Feature(
        "learn",
        _WITH_TRAITS,
        page=lambda site, sample: site.submit("learning", site.items[sample.kind], preset="best", seed=0),
        api=_post_to_item("learning/", {}),
        job=_job("learn"),
        command=lambda sample: ["learn", sample.table, "-o", sample.folder / "out.json"],
        python=lambda sample: mpt_studio.learn(sample.texts, sample.scores),
    ),
    Feature(
        "rescue",
        ("highlights", "actions"),
        page=lambda site, sample: site.view("study", site.drafts[sample.kind]),
        command=_rescue,
    ),
    Feature(
        "totals",
        ("math",),
        page=_project_page("students"),
        api=_project_route("totals/"),
        command=lambda sample: ["totals", sample.scored],
        python=lambda sample: mpt_studio.totals(sample.scored),
    ),
    Feature("first counts", _PROJECT, page=_count),
    Feature("item analysis", _PROJECT, page=_project_page("analysis")),
    Feature("student reports", _PROJECT, page=_project_page("student-reports")),
    Feature(
        "gradebook file",
        _PROJECT,
        page=_project_page("send-scores", file="moodle"),
        api=_project_route("totals/export/", file="moodle"),
    ),
    Feature("changed scores", _PROJECT, api=_follow_feed),
    Feature("export", _PROJECT, page=_project_page("project-scores"), api=_project_route("export/")),
    Feature("export xlsx", _PROJECT, page=_project_page("project-scores-xlsx")),
    Feature("archive", _PROJECT, page=_project_page("project-archive")),
]
