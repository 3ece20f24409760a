"""Whether a candidate is better than the live model."""

from annotate.learning.split import ONE_IN
from annotate.suggestions.verdict import Scores
from ists.metric import figure_names
from ists.scheme import Scheme

MIN_HELD_OUT = 30


def decide(scores: Scores | None, held_out: int, distinct_gold: int, scheme: Scheme) -> tuple[bool, str]:
    """Whether to promote, and why."""
    if scores is None or held_out < MIN_HELD_OUT:
        missing = MIN_HELD_OUT - held_out
        more_gold = max(missing, MIN_HELD_OUT * ONE_IN - distinct_gold)
        return False, (
            f"The gate decides on {MIN_HELD_OUT} held-out pairs and has {held_out}: it needs {missing} more, "
            f"which takes about {more_gold} more gold pairs."
        )
    overall = figure_names(scheme)["type_score"]
    if scores.type_score_gain.value <= 0:
        return False, f"{overall} is not better: {scores.type_score_gain}."
    if scores.ali_gain.high < 0:
        return False, f"{overall} is better, but alignment is worse beyond noise: {scores.ali_gain}."
    if not scores.beats_chance:
        # Where the held-out labels are noise too, always guessing the commonest one beats a good model.
        return False, "Its types match the held-out gold no better than chance. Check the gold's labels."
    return True, f"{overall} is better: {scores.type_score_gain}. Alignment holds: {scores.ali_gain}."
