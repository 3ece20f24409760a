import torch
from hypothesis import given
from hypothesis import strategies as st

from aligner.sinkhorn import Gates, cross_entropy, sinkhorn, with_phi

sizes = st.lists(st.tuples(st.integers(1, 7), st.integers(1, 7)), min_size=1, max_size=4)


def random_batch(shapes, seed):
    n, m = torch.tensor(shapes).T
    scores = torch.randn(len(shapes), n.max() + 1, m.max() + 1, generator=torch.Generator().manual_seed(seed))
    return scores, torch.arange(n.max()) < n[:, None], torch.arange(m.max()) < m[:, None]


@given(sizes, st.integers(0, 999))
def test_rows_and_columns_sum_to_one_but_for_phi_and_padding(shapes, seed):
    scores, mask1, mask2 = random_batch(shapes, seed)
    plan = sinkhorn(scores, mask1, mask2, steps=100).exp()
    assert torch.allclose(plan[:, :-1].sum(2), mask1.float(), atol=1e-3)
    assert torch.allclose(plan[:, :, :-1].sum(1), mask2.float(), atol=1e-3)


@given(sizes, st.integers(0, 999))
def test_padding_does_not_change_a_plan(shapes, seed):
    scores, mask1, mask2 = random_batch(shapes, seed)
    n, m = shapes[0]
    rows, columns = [*range(n), -1], [*range(m), -1]
    alone = sinkhorn(scores[:1, rows][:, :, columns], mask1[:1, :n], mask2[:1, :m])
    assert torch.allclose(sinkhorn(scores, mask1, mask2)[:1, rows][:, :, columns], alone, atol=1e-4)


def test_two_chunks_compete_for_one_and_the_loser_goes_to_phi():
    scores = with_phi(torch.tensor([[[9.0], [4.0]]]), torch.zeros(1, 2), torch.zeros(1, 1))
    plan = sinkhorn(scores, torch.ones(1, 2).bool(), torch.ones(1, 1).bool(), steps=50).exp()[0]
    assert plan[0, 0] > 0.9
    assert plan[1, -1] > 0.9


def test_extreme_scores_and_padding_give_finite_gradients():
    scores, mask1, mask2 = random_batch([(1, 5), (4, 2)], 0)
    scores = (scores * 500).requires_grad_()
    gold = with_phi(torch.zeros(2, 4, 5), mask1.float(), mask2.float())
    cross_entropy(sinkhorn(scores, mask1, mask2), gold).sum().backward()
    assert scores.grad.isfinite().all()
    assert scores.grad.abs().sum() > 0


def test_a_gate_opens_when_a_real_chunk_beats_phi():
    theta = torch.tensor([[[3.0, 99.0], [-3.0, 99.0]]])
    mask1, mask2 = torch.tensor([[True, True]]), torch.tensor([[True, False]])
    gate1, _ = Gates()(theta, torch.zeros(1, 2), torch.zeros(1, 2), mask1, mask2)
    assert gate1.tolist() == [[3.0, -3.0]]
