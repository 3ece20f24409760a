import pytest
import torch

from aligner.encoder import int8

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="the processor has no AVX2")


@pytest.mark.parametrize("vnni", [True, False])
def test_eight_bits_stay_close_despite_a_huge_channel_and_a_row_does_not_depend_on_its_batch(vnni, monkeypatch):
    if not vnni:
        monkeypatch.setattr(int8, "_has", lambda instructions: False)
    torch.manual_seed(0)
    linear, vectors = torch.nn.Linear(256, 64).requires_grad_(False), torch.randn(40, 256)
    vectors[:, 7] *= 300
    linear.weight[:, 7] /= 300
    vectors[3] = 0
    fast = int8.Int8Linear(linear, vectors.abs().amax(0))
    assert (fast(vectors) - linear(vectors)).norm() < 0.02 * linear(vectors).norm()
    assert torch.equal(fast(vectors)[5:6], fast(vectors[5:6]))
