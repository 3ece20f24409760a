"""What the gate said of a version."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from ists.metric import Figures


class Gain(NamedTuple):
    """The candidate's F1 less the live model's, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:+.3f} ({self.low:+.3f} to {self.high:+.3f})"


@dataclass(frozen=True)
class Scores:
    """Two models on the same held-out pairs."""

    candidate: Figures
    live: Figures
    ali_gain: Gain
    type_score_gain: Gain
    #: The candidate's types match the gold's more often than they would if they were shuffled.
    beats_chance: bool


@dataclass(frozen=True)
class Verdict:
    promoted: bool
    reason: str
    #: The name of the model that was live.
    against: str
    held_out: int
    #: How many of the held-out pairs were scored, and how many of those are blind or imported.
    deciding: int
    unswayed: int
    scores: Scores | None

    def to_json(self) -> dict[str, Any]:
        scores = self.scores and {
            name: value._asdict() if isinstance(value, Figures | Gain) else value
            for name, value in vars(self.scores).items()
        }
        return {**asdict(self), "scores": scores}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        given = data["scores"]
        scores = given and Scores(
            Figures(**given["candidate"]),
            Figures(**given["live"]),
            Gain(**given["ali_gain"]),
            Gain(**given["type_score_gain"]),
            given["beats_chance"],
        )
        return cls(**{**data, "scores": scores})
