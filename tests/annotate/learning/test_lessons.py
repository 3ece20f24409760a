import json

from annotate.learning.lessons import DIGITS, SHIPPED_PAIRS, trained_on
from annotate.projects.models import Pair
from annotate.review.models import Gold
from annotate.suggestions.live import LiveModel
from benchmarks.quality_data import official
from benchmarks.shipped_pairs import listing
from tests.annotate.learning.stand_in import add_gold


def copy_of(pair, **fields):
    return Pair(tokens1=[token.upper() for token in pair.tokens2], tokens2=pair.tokens1, **fields)


def test_a_shipped_model_knows_the_train_sets_and_not_the_test_sets(test_data):
    assert json.loads(SHIPPED_PAIRS.read_text()) == listing(DIGITS)
    is_known = trained_on(LiveModel("pointer"))
    assert [is_known(copy_of(official("headlines", test=test)[0])) for test in (False, True)] == [True, False]


def test_a_version_knows_its_training_side_with_copies_and_corrections_even_once_they_are_deleted(
    project, trainer, retrain
):
    add_gold(project, 10)
    run = retrain()
    later = add_gold(project, 1)[0].pair
    learnt, held_out = (Gold.objects.get(pk=run.snapshot[side][0]).pair for side in ("training", "held_out"))
    pairs = [learnt, copy_of(learnt), copy_of(later, replaces=learnt), held_out, later]
    model = LiveModel("default", run.version)
    assert list(map(trained_on(model), pairs)) == [True, True, True, False, False]
    Pair.objects.filter(pk=learnt.pk).delete()
    assert list(map(trained_on(model), pairs)) == [True, True, True, False, False]
