"""From a model's raw probabilities to ones that mean what they say."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from aligner.errors import ModelError

_EDGE = 1e-6
_FILE = "calibration.json"


class Platt(NamedTuple):
    """Platt scaling: a straight line from the logit of a raw probability to that of a calibrated one."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: float) -> float:
        if self == _AS_IT_IS:
            return probability
        return float(expit(self.slope * logit(min(max(probability, _EDGE), 1 - _EDGE)) + self.intercept))

    def fitted(self, outcomes: Sequence[tuple[float, float]]) -> "Platt":
        """The line for held-out (raw probability, was right) outcomes. With few, it stays near this one."""
        probabilities, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
        logits = logit(probabilities.clip(_EDGE, 1 - _EDGE))

        def loss(line: NDArray[np.float64]) -> float:
            scores = line[0] * logits + line[1]
            return float((np.logaddexp(0, scores) - right * scores).sum() + 2 * ((line - self) ** 2).sum())

        return Platt(*minimize(loss, np.array(self), bounds=[(0.05, None), (None, None)]).x.round(4).tolist())


_AS_IT_IS = Platt()


@dataclass(frozen=True, slots=True)
class Calibration:
    """For a link's two sides, for its label given those, and for a whole pair."""

    sides: Platt
    label: Platt
    pair: Platt


@dataclass(frozen=True, slots=True)
class Confidence:
    """A model folder's own last word on its confidences, fitted to pairs that it was not trained on.

    `link` and `pair` hold where the chunks are right, and `chunks` is for the probability that a link's chunks are.
    """

    link: Platt = _AS_IT_IS
    pair: Platt = _AS_IT_IS
    chunks: Platt = _AS_IT_IS

    @classmethod
    def load(cls, folder: Path) -> Self:
        """A folder from release 0.1 has none, and its confidences stay as they were."""
        path = folder / _FILE
        try:
            lines = json.loads(path.read_bytes()) if path.exists() else {}
            if not all(math.isfinite(number) for line in lines.values() for number in line):
                raise ValueError("a number is not finite")
            return cls(**{name: Platt(*line) for name, line in lines.items()})
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"{path} cannot be read: {error}") from error

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")
