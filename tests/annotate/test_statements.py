from datetime import timedelta

from django.utils import timezone

from annotate.projects.models import Pair
from annotate.statements import prepared, update_row


def test_a_prepared_query_is_built_once_and_answers_for_each_calls_values(project, pairs):
    built = []

    @prepared
    def found(order, /, *, after, text, before):
        built.append(order)
        chosen = Pair.objects.filter(position__gt=after, text1__contains=text, batch__created__lt=before)
        return chosen.select_related("batch").order_by(order)

    now = timezone.now()
    assert found("position", after=1, text="park", before=now) == pairs[1:]
    assert found("-position", after=0, text="park", before=now) == pairs[::-1]
    (second,) = found("position", after=0, text="park 2", before=now)
    assert (second.tokens1, second.batch.created) == (pairs[1].tokens1, pairs[1].batch.created)
    assert found("position", after=0, text="%", before=now) == []
    assert found("position", after=0, text="park", before=now - timedelta(1)) == []
    assert found("position", after=10**30, text="park", before=now) == []
    assert built == ["position", "-position"]


def test_a_row_is_updated_only_while_it_is_as_it_was_read(pairs):
    one, other = (Pair.objects.get(key="1") for _ in range(2))
    assert update_row(one, {"planned": 2, "lots": [1.5, 2]}, unchanged=["planned"])
    assert not update_row(other, {"planned": 3}, unchanged=["planned"])
    assert (one.planned, other.planned) == (2, 0)
    assert list(Pair.objects.filter(planned__gt=0).values_list("planned", "lots")) == [(2, [1.5, 2])]
