"""How strongly an idea goes with each step of the scale, beyond what the length of a response explains."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

_LENGTH_BANDS = 3
_FEWEST_IN_A_BAND = 40
_LEAST_VARIANCE_LEFT = 0.5
"""Where each idea adds a clause and a point, the length all but gives both, and bands would hide the idea."""
_SHORT = 8
"""Responses of up to this many words count as equally long, since there the length follows from the answer."""


def strengths(present: csr_array, levels: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    """At [step, idea], in standard deviations. `present` has a row for each idea and a column for each response.

    Responses are compared only with others of about their length, or any words that long answers use would look good.
    """
    rows, lengths = [], np.maximum(lengths, _SHORT)
    for step in range(levels.max()):
        everyone = _strength(present, np.ones(len(levels), np.bool_), levels > step, lengths)
        beside = _strength(present, (levels == step) | (levels == step + 1), levels > step, lengths)
        # An idea must tell the two scores of a step apart, and not only the lowest from the highest.
        rows.append(np.where(everyone * beside > 0, np.sign(beside) * np.sqrt(np.abs(everyone * beside)), 0))
    return np.array(rows).round(6)


def _strength(
    present: csr_array, compared: NDArray[np.bool_], reaches: NDArray[np.bool_], lengths: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The Cochran-Mantel-Haenszel statistic."""
    count = int(np.clip(compared.sum() // _FEWEST_IN_A_BAND, 1, _LENGTH_BANDS))
    bands = np.searchsorted(np.quantile(lengths[compared], np.arange(1, count) / count), lengths)
    in_bands = _excess(present, (bands[:, None] == np.arange(count)) & compared[:, None], reaches)
    overall = _excess(present, compared[:, None], reaches)
    excess, variance = np.where(in_bands[1] < _LEAST_VARIANCE_LEFT * overall[1], overall, in_bands)
    return np.asarray(excess / np.sqrt(variance + 0.25))


def _excess(present: csr_array, bands: NDArray[np.bool_], reaches: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each idea, how many more of its responses reach the step than their bands suggest, with the variance."""
    members = bands.astype(np.float64)
    sizes = np.maximum(members.sum(axis=0), 1)
    rates = reaches @ members / sizes
    found, reached = present @ members, present @ (members * reaches[:, None])
    variance = (found * (1 - found / sizes) * rates * (1 - rates)).sum(axis=1)
    return np.array([(reached - found * rates).sum(axis=1), variance])
