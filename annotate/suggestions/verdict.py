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


class Hand(NamedTuple):
    """Who made a gold pair, and whether they left its suggestion as it was. That is None if they saw none."""

    people: tuple[int, ...]
    unchanged: bool | None


@dataclass(frozen=True)
class Scores:
    """Two models on the same pairs, which neither had learnt from. Older verdicts lack the fields with defaults."""

    candidate: Figures
    live: Figures
    ali_gain: Gain
    type_score_gain: Gain
    #: The candidate's types match the gold's more often than they would if they were shuffled.
    beats_chance: bool
    #: A paired test finds the gain in Type+Score real.
    beyond_noise: bool | None = None
    #: So many pairs look accepted unread or labelled at random, and the gain is real without them too.
    suspect: int | None = None
    holds_on_vetted: bool | None = None


@dataclass(frozen=True)
class Verdict:
    promoted: bool
    reason: str
    #: The name of the model that was live.
    against: str
    held_out: int
    #: How many pairs were scored, held out or cross-validated, and how many of those are blind or imported.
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
            *(given.get(name) for name in ("beyond_noise", "suspect", "holds_on_vetted")),
        )
        return cls(**{**data, "scores": scores})
