"""The learner's settings, and its two presets."""

import math
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]


class Settings(BaseModel):
    """The defaults are those of Hellman, Andrade and Habermehl (2023)."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    expressions: int = 500
    words: int = 50
    """Candidates that are one word, as a pattern."""
    phrases: int = 0
    """Candidates that are phrases, near pairs, values and lengths."""

    positive_evidence: Count = 3
    negative_evidence: Annotated[int, Field(ge=0)] = 1
    groups: Count = 10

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
    operand_cost: float = 0.0025
    """α"""
    evidence_cost: float = 0.01
    """β"""
    regularisation: float = 0.5
    """γ"""
    tidy: bool = False
    """Whether to finish by removing every rule that earns nothing."""

    @property
    def steps(self) -> int:
        """How many temperatures all the restarts go through together."""
        return self.restarts * math.ceil(self.iterations / self.iterations_per_temperature)


PRESETS: dict[str, Settings] = {
    "best": Settings(
        words=0,
        phrases=1500,
        groups=3,
        iterations=1_500_000,
        iterations_per_temperature=30_000,
        cooling=0.94,
        first_temperature=0.003,
        restarts=4,
        uar_weight=0.4,
        distance_weight=0.25,
        regularisation=0.4,
        tidy=True,
    ),
    "paper": Settings(),
}
