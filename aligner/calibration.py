"""From a model's raw probabilities to ones that mean what they say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

_EDGE = 1e-6


class Platt(NamedTuple):
    """Platt scaling: a straight line from the logit of a raw probability to that of a calibrated one."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: float) -> float:
        return float(expit(self.slope * logit(min(max(probability, _EDGE), 1 - _EDGE)) + self.intercept))

    def fitted(self, outcomes: Sequence[tuple[float, bool]]) -> "Platt":
        """The line for held-out (raw probability, was right) outcomes. With few, it stays near this one."""
        probabilities, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
        logits = logit(probabilities.clip(_EDGE, 1 - _EDGE))

        def loss(line: NDArray[np.float64]) -> float:
            scores = line[0] * logits + line[1]
            return float((np.logaddexp(0, scores) - right * scores).sum() + 2 * ((line - self) ** 2).sum())

        return Platt(*minimize(loss, np.array(self), bounds=[(0.05, None), (None, None)]).x.round(4).tolist())


@dataclass(frozen=True, slots=True)
class Calibration:
    """For a link's two sides, for its label given those, and for a whole pair."""

    sides: Platt
    label: Platt
    pair: Platt
