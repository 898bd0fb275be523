import csv
from pathlib import Path

from scoring.engine.reading.printing import to_text

with (Path(__file__).parent / "cases" / "school_math.tsv").open(encoding="utf-8") as file:
    SCHOOL_MATH = [
        case | {"response": case["response"].replace("⏎", "\n")}
        for case in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]


def extracted_math(reading):
    """The math alone, as in the paper's Figure 1."""
    return " ".join(to_text(statement.node, " ") for _, statement in reading.statements())
