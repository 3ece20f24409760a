"""Whether a candidate is better than the live model. Quick learning and full retraining both come through here."""

from annotate.suggestions.verdict import Scores
from ists.metric import figure_names
from ists.scheme import Scheme

#: The fewest pairs, each answered by both models without having learnt from it, on which the gate decides.
MIN_DECIDING = 30
#: A gain is real if the paired test's two-sided p-value is under this, so half as many equal candidates pass.
LEVEL = 0.05


def too_little(gold: int) -> tuple[bool, str]:
    return False, f"The gate decides from {MIN_DECIDING} distinct gold pairs: it needs {MIN_DECIDING - gold} more."


def decide(scores: Scores | None, deciding: int, scheme: Scheme) -> tuple[bool, str]:
    """Whether to promote, and why."""
    if scores is None or deciding < MIN_DECIDING:
        return False, (
            f"The gate decides on {MIN_DECIDING} gold pairs that neither model has learnt from, and has {deciding}: "
            f"it needs {MIN_DECIDING - deciding} more."
        )
    overall, gain = figure_names(scheme)["type_score"], scores.type_score_gain
    if gain.value <= 0:
        return False, f"{overall} is not better: {gain}."
    if scores.ali_gain.high < 0:
        return False, f"{overall} is better, but alignment is worse beyond noise: {scores.ali_gain}."
    if not scores.beats_chance:
        # Where the gold's labels are noise too, always guessing the commonest one beats a good model.
        return False, "Its types match the gold no better than chance. Check the gold's labels."
    if gain.low <= 0 or not scores.beyond_noise:
        return False, f"{overall} is higher, but that may be noise: {gain}."
    if not scores.holds_on_vetted:
        return False, (
            f"{overall} is higher, but not beyond noise once {scores.suspect} pairs are left out that look "
            "accepted unread or labelled at random."
        )
    return True, f"{overall} is better: {gain}. Alignment holds: {scores.ali_gain}."
