"""Compares our figures with RSMTool's, in folders where `rsmeval rsmeval.json output` has run on our export."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

import click

from scoring.engine.evaluation.cases import Case
from scoring.engine.evaluation.figures import measure
from scoring.engine.evaluation.subgroups import break_down
from scoring.engine.tables.cells import parse_score

_AGREEMENT = {"accuracy": "exact_agr", "adjacent": "adj_agr", "kappa": "kappa", "qwk": "wtkappa", "r": "corr"}
_OVERALL = {
    "eval": {**_AGREEMENT, "smd": "SMD", "r2": "R2", "mse": "RMSE"},
    "consistency": {f"human_{ours}": theirs for ours, theirs in {**_AGREEMENT, "smd": "SMD"}.items()},
    "degradation": {"qwk_degradation": "wtkappa", "r_degradation": "corr"},
    "disattenuated_correlations": {"disattenuated_r": "corr_disattenuated"},
    "true_score_eval": {
        "error_variance": "Variance of errors",
        "true_variance": "True score var",
        "true_mse": "MSE true",
        "prmse": "PRMSE true",
    },
}
_BY_GROUP = {
    "accuracy": "exact_agr.raw_trim_round",
    "kappa": "kappa.raw_trim_round",
    "qwk": "wtkappa.raw_trim",
    "r": "corr.raw_trim",
    "dsm": "DSM.raw_trim",
}
_EXPLAINED = {
    "overall_accuracy": "Overall score accuracy",
    "overall_difference": "Overall score difference",
    "conditional_difference": "Conditional score difference",
}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _in_our_unit(row: dict[str, str], column: str) -> float | None:
    if not row[column]:
        return None
    value = float(row[column])
    return value / 100 if "_agr" in column else value**2 if column == "RMSE" else value


def _case(row: dict[str, str]) -> Case:
    human, first, second, machine = (parse_score(row[name]) for name in ("resolved", "sc1", "sc2", "system"))
    return Case(human, machine, None if first is None or second is None else (first, second), row)


def shared_figures(folder: Path) -> Iterator[tuple[str, float | None, float | None]]:
    """Each one's name, our value and RSMTool's."""
    config = json.loads((folder / "rsmeval.json").read_text(encoding="utf-8"))
    cases = [_case(row) for row in _rows(folder / config["predictions_file"])]
    figures = measure(cases, range(config["trim_min"], config["trim_max"] + 1))

    def output(name: str) -> list[dict[str, str]]:
        return _rows(folder / "output" / "output" / f"{config['experiment_id']}_{name}.csv")

    yield "n", figures.tally.n, _in_our_unit(output("eval")[0], "N")
    for table, columns in _OVERALL.items():
        if table == "eval" or "second_human_score_column" in config:
            raw = output(table)[0]
            yield from ((ours, figures.metrics[ours].value, _in_our_unit(raw, own)) for ours, own in columns.items())
    for column in config["subgroups"]:
        breakdown, by_name = break_down(cases, column), {row[""]: row for row in output(f"eval_by_{column}")}
        for group in breakdown.groups:
            row = by_name[group.value or "No info"]
            for ours, own in _BY_GROUP.items():
                yield f"{ours} of {group.name}", group.metrics[ours].value, _in_our_unit(row, own)
        r2 = output(f"fairness_metrics_by_{column}")[0]
        yield from ((ours, breakdown.explained[ours].value, _in_our_unit(r2, own)) for ours, own in _EXPLAINED.items())


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    for folder in folders:
        shared = list(shared_figures(folder))
        gaps = [abs(ours - theirs) for _, ours, theirs in shared if ours is not None and theirs is not None]
        click.echo(f"{folder}: {len(shared)} figures, and the largest difference is {max(gaps):.0e}")
        for name, ours, theirs in shared:
            if (ours is None) != (theirs is None) or abs((ours or 0) - (theirs or 0)) > 1e-9:
                click.echo(f"  {name}: ours is {ours}, and RSMTool's {theirs}")


if __name__ == "__main__":
    main()
