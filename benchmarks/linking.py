"""How well responses are linked across languages: highlights in `xquad`, and typed answers in two other sets."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from random import Random

import click

from benchmarks.support.data import data_option, plain_rows
from clustering.engine.grouping import group
from clustering.engine.linking.linker import link_responses
from clustering.engine.review import ClusterInput, Grouping
from clustering.engine.symbols import uniform_form
from scoring.engine.sentence_model.model import sentence_model
from scoring.engine.spans import parse_spans

Record = dict[str, str]


def _by_item(rows: list[Record]) -> dict[str, list[Record]]:
    items = defaultdict(list)
    for row in rows:
        items[row["item"]].append(row)
    return items


def _count_highlights(rows: list[Record], stimuli: dict[str, str]) -> Counter[tuple[str, str]]:
    """`question` is only for checking."""
    entries = [ClusterInput(row["response"], row["language"], spans=parse_spans(row["spans"])) for row in rows]
    links = [number for number, _ in link_responses(entries, stimuli=stimuli)]
    english = {row["question"]: link for row, link in zip(rows, links, strict=True) if row["language"] == "en"}
    counts: Counter[tuple[str, str]] = Counter()
    for row, link in zip(rows, links, strict=True):
        shared = {question for question, own in english.items() if own == link}
        if row["language"] == "en":
            continue
        if row["question"] in english:
            outcomes = {"paired": True, "right": row["question"] in shared, "wrong": bool(shared - {row["question"]})}
        else:
            outcomes = {"lone": True, "left alone": not shared}
        counts.update((language, name) for language in (row["language"], "all") for name in outcomes if outcomes[name])
    return counts


def highlights(data: Path, seed: int) -> None:
    stimuli: dict[str, dict[str, str]] = defaultdict(dict)
    for row in plain_rows(data, "xquad/items.csv"):
        stimuli[row["item"]][row["language"]] = row["stimulus"]
    items, random = _by_item(plain_rows(data, "xquad/responses.csv")), Random(seed)
    whole = [_count_highlights(rows, stimuli[item]) for item, rows in items.items()]
    thinned = [
        _count_highlights([row for row in rows if random.random() >= 1 / 3], stimuli[item])
        for item, rows in items.items()
    ]
    parts = {
        "All passages": whole,
        "Odd ones, which gave the weights": whole[::2],
        "Even ones": whole[1::2],
        "A third removed": thinned,
    }
    click.echo("| xquad | With their English span | Worst language | With another question's | Rightly left alone |")
    for name, own in parts.items():
        counts = sum(own, Counter[tuple[str, str]]())
        right = {tag: counts[tag, "right"] / counts[tag, "paired"] for tag, _ in counts}
        worst, lone = min(right, key=right.__getitem__), counts["all", "lone"]
        alone = f"{counts['all', 'left alone'] / lone:.3f} of {lone:,}" if lone else "–"
        wrong = counts["all", "wrong"] / counts["all", "paired"]
        click.echo(f"| {name} | {right['all']:.3f} | {worst} {right[worst]:.3f} | {wrong:.3f} | {alone} |")


def _count_typed(rows: list[Record], clusters: dict[int, list[int]], links: Sequence[int]) -> Counter[str]:
    """Over pairs of clusters in different languages. A cluster has the commonest score of its members."""
    score = {
        founder: Counter(rows[at]["score"] for at in own).most_common(1)[0][0] for founder, own in clusters.items()
    }
    counts, linked = Counter(clusters=len(clusters)), set()
    for one, other in combinations(clusters, 2):
        if rows[one]["language"] != rows[other]["language"]:
            is_alike = score[one] == score[other]
            counts.update({"all pairs": 1, "all alike": int(is_alike)})
            if links[one] == links[other]:
                counts.update(pairs=1, alike=int(is_alike))
                linked |= {one, other}
    return counts + Counter(linked=len(linked))


def typed(data: Path, name: str, model: str) -> None:
    chosen = sentence_model(model)
    totals = defaultdict[str, Counter[str]](Counter)
    for rows in _by_item(plain_rows(data, f"{name}/responses.csv")).values():
        if len({row["language"] for row in rows}) < 2:
            continue
        entries = [ClusterInput(row["response"], row["language"]) for row in rows]
        clusters = Grouping(entries).members
        forms = [uniform_form(entry.response, entry.language)._replace(guard="", words=()) for entry in entries]
        ways = {"LCS alone": [placement.representative for placement in group(forms)]}
        ways["Math and spelling"] = [number for number, _ in link_responses(entries)]
        if chosen.load():
            ways["With the sentence model"] = [number for number, _ in link_responses(entries, embed=chosen.embed)]
        for way, links in ways.items():
            totals[way] += _count_typed(rows, clusters, links)
    click.echo(f"\n| {name} | Clusters linked to another language | Linked pairs | With the same score | By chance |")
    for way, own in totals.items():
        alike = f"{own['alike'] / own['pairs']:.3f}" if own["pairs"] else "–"
        chance = own["all alike"] / own["all pairs"]
        click.echo(f"| {way} | {own['linked']:,} of {own['clusters']:,} | {own['pairs']:,} | {alike} | {chance:.3f} |")
    if chosen.missing:
        click.echo(chosen.missing)


@click.command(help=__doc__)
@data_option
@click.option("--seed", default=0)
@click.option("--model", default="", help="The sentence model, if not the default.")
def main(data: Path, seed: int, model: str) -> None:
    highlights(data, seed)
    for name in ("webqamgaze", "asap-crosslingual"):
        typed(data, name, model)


if __name__ == "__main__":
    main()
