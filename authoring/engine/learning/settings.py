"""The learner's settings, and its two presets."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from scoring.engine.rubric import MAX_RULES

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]


class Settings(BaseModel):
    """The defaults are those of Hellman, Andrade and Habermehl (2023)."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    expressions: int = 500
    words: int = 50
    ideas: int = 0
    """Candidates that are terms in one sentence. With any, the other candidates are ideas too, and not the paper's."""
    fewest_responses: Count = 2
    """An idea is in at least this many responses, or in a fiftieth of them if that is fewer."""

    positive_evidence: Count = 3
    negative_evidence: Annotated[int, Field(ge=0)] = 1
    groups: Count = 10
    counting: bool = False
    """Whether evidence may ask for some of its groups (`at_least`) instead of all."""
    most_rules: Count = MAX_RULES
    """With sweeps, and not counting locked ones."""
    brevity: bool = False
    """Whether short responses allow fewer rules than that."""

    sweeps: bool = False
    """Whether an iteration weighs every candidate for one place, instead of trying one of the paper's four moves."""
    iterations: Count = 25_000
    iterations_per_temperature: Count = 1000
    cooling: Annotated[float, Field(gt=0, lt=1)] = 0.7
    first_temperature: Annotated[float, Field(gt=0)] | None = None
    """The paper gives none. Left unset, it is calibrated on the data."""
    restarts: Count = 5

    uar_weight: Share = 0.5
    """λ: the objective weighs UAR by this, and accuracy by the rest."""
    distance_weight: float = 0
    """An extra charge for each error of two points or more, growing with the square of its size."""
    spread_weight: float = 0
    """A reward for scores far from the mean, which a charge on the square of errors would otherwise shun."""
    operand_cost: float = 0.0025
    """α"""
    evidence_cost: float = 0.01
    """β"""
    doubt_cost: float = 0
    """An extra charge for a rule that a logistic regression on all the candidates has no use for."""
    regularisation: float = 0.5
    """γ"""
    reference_size: Count | None = None
    """If set, costs and temperatures are those for this many responses, and are higher for fewer."""

    tidy: bool = False
    """Whether to finish by removing every rule that earns nothing."""

    @property
    def preparation(self) -> int:
        """About how many iterations take as long as finding the candidates does."""
        return 30_000 if self.sweeps else 250_000

    @property
    def steps(self) -> int:
        """How many temperatures all the restarts go through together."""
        return self.restarts * math.ceil(self.iterations / self.iterations_per_temperature)


def stored_settings(preset: str, stored: Mapping[str, Any]) -> Settings:
    """Those of a run, which may have been made when the learner had other settings."""
    known = {name: value for name, value in stored.items() if name in Settings.model_fields}
    return Settings.model_validate(PRESETS[preset].model_dump() | known)


PRESETS: dict[str, Settings] = {
    "best": Settings(
        words=100,
        ideas=1500,
        fewest_responses=5,
        groups=32,
        counting=True,
        most_rules=80,
        brevity=True,
        sweeps=True,
        iterations=7500,
        iterations_per_temperature=250,
        cooling=0.9,
        first_temperature=0.002,
        restarts=4,
        uar_weight=0.25,
        distance_weight=1,
        spread_weight=0.2,
        operand_cost=0.0002,
        evidence_cost=0.0001,
        doubt_cost=0.003,
        reference_size=1500,
        tidy=True,
    ),
    "paper": Settings(),
}
