"""Pairs of responses, model-labelled with whether they say the same."""

import csv
from pathlib import Path

with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
    _ROWS = list(csv.reader(file, delimiter="\t"))[1:]

CONTRASTS = [(language, first, second) for language, first, second, same in _ROWS if same == "no"]
SAME = [(language, first, second) for language, first, second, same in _ROWS if same == "yes"]
