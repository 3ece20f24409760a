"""The loop with a real network."""

from annotate.exchange.imports import import_files
from annotate.exchange.options import Options
from annotate.learning.versions import add_model
from annotate.suggestions.live import live_model
from tests.annotate.learning.small_model import easy_gold, scrambled, train_beginner, written


def test_training_on_scrambled_labels_is_not_promoted(project, retrain, tmp_path):
    """The live model is so weak that learning the links alone beats it. The labels must still count for something."""
    add_model(project=project, folder=train_beginner(tmp_path / "beginner"))
    import_files(
        project=project, paths=[written(scrambled(easy_gold(150)), tmp_path, "gold")], options=Options(gold=True)
    )
    verdict = retrain().version.verdict
    assert (verdict.held_out, verdict.promoted) == (30, False)
    assert not verdict.scores.beats_chance
    assert live_model(project).name == "default-v1"
