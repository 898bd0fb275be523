"""The input of RSMTool's `rsmeval`: a table and its configuration, in one archive."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from scoring.engine.evaluation.cases import NO_GROUP, Case
from scoring.engine.points import Score, step_of
from scoring.engine.tables.writing import Cell, csv_chunks

_TABLE = "scores.csv"
_MISREAD = re.compile(r"#?N/?A|#N/A N/A|<NA>|n/a|NULL|null|None|-?(NaN|nan|1\.#IND|1\.#QNAN)|All data|No info")
"""Names of groups that RSMTool takes for its own, or for missing values, on which its report stops."""


def rsmtool_archive(name: str, cases: Mapping[str, Case], scale: Sequence[Score], by: Sequence[str]) -> bytes:
    """`cases` are by response id. RSMTool counts those without a machine score, and leaves them out.

    It rounds scores to whole numbers, so each is written as its number of steps: 1.5 in half points is 3.
    """
    step = step_of(scale)
    rated = {key: case for key, case in cases.items() if case.human is not None}
    # RSMTool reserves some names, and puts those of subgroups into file names.
    groups = [f"group{number}_{_plain(column)}" for number, column in enumerate(by, 1)]
    rows: list[list[Cell]] = [["spkitemid", "sc1", "sc2", "resolved", "system", *groups]]
    for key, case in rated.items():
        first, second = case.pair or (case.human, None)
        names = [_group_name(case.groups.get(each, NO_GROUP)) for each in by]
        rows.append([key, *(_in_steps(score, step) for score in (first, second, case.human, case.machine)), *names])
    config = {
        "experiment_id": _plain(name),
        "predictions_file": _TABLE,
        "id_column": "spkitemid",
        "human_score_column": "sc1",
        "system_score_column": "system",
        **({"second_human_score_column": "sc2"} if any(case.pair for case in rated.values()) else {}),
        "trim_min": _in_steps(scale[0], step),
        "trim_max": _in_steps(scale[-1], step),
        "subgroups": groups,
        "exclude_zero_scores": False,
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_TABLE, "".join(csv_chunks(rows)))
        archive.writestr("rsmeval.json", json.dumps(config, indent=2) + "\n")
    return buffer.getvalue()


def _in_steps(score: Score | None, step: Score) -> int | None:
    return None if score is None else round(score / step)


def _group_name(value: str) -> str:
    return f"[{value}]" if _MISREAD.fullmatch(value) else value


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[-60:].strip("_") or "unnamed"
