"""How far a share seen in a random sample may be from the true one."""

from typing import NamedTuple


class Share(NamedTuple):
    hits: int
    tries: int

    @property
    def value(self) -> float | None:
        return self.hits / self.tries if self.tries else None

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, at 95%. It is exact, so it holds for the few errors that an audit finds."""
        from scipy.special import betaincinv  # Slow to load, and one page needs it.

        misses = self.tries - self.hits
        low = betaincinv(self.hits, misses + 1, 0.025) if self.hits else 0
        high = betaincinv(self.hits + 1, misses, 0.975) if misses else 1
        return float(low), float(high)
