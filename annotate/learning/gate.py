"""Whether a candidate is better than the live model."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from annotate.learning.split import ONE_IN
from ists.metric import Figures

MIN_HELD_OUT = 30
#: With this many held-out pairs whose gold no model swayed (blind or imported), they alone decide.
ENOUGH_UNSWAYED = 50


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


def decide(scores: Scores | None, held_out: int, distinct_gold: int) -> tuple[bool, str]:
    """Whether to promote, and why."""
    if scores is None or held_out < MIN_HELD_OUT:
        missing = MIN_HELD_OUT - held_out
        more_gold = max(missing, MIN_HELD_OUT * ONE_IN - distinct_gold)
        return False, (
            f"The gate decides on {MIN_HELD_OUT} held-out pairs and has {held_out}: it needs {missing} more, "
            f"which takes about {more_gold} more gold pairs."
        )
    if scores.type_score_gain.value <= 0:
        return False, f"Type+Score is not better: {scores.type_score_gain}."
    if scores.ali_gain.high < 0:
        return False, f"Type+Score is better, but alignment is worse beyond noise: {scores.ali_gain}."
    if not scores.beats_chance:
        # Where the held-out labels are noise too, always guessing the commonest one beats a good model.
        return False, "Its types match the held-out gold no better than chance. Check the gold's labels."
    return True, f"Type+Score is better: {scores.type_score_gain}. Alignment holds: {scores.ali_gain}."
