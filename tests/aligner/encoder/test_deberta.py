import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from aligner.encoder import deberta


@pytest.mark.parametrize("length", [9, 140, 600])
def test_the_fast_pass_equals_that_of_transformers(length):
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=256,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
    )
    assert deberta.is_supported(config)
    model = DebertaV2Model(config).eval()
    ids, mask = torch.randint(1, 50, (2, length)), torch.arange(length) < torch.tensor([[length], [length - 4]])
    with torch.no_grad():
        expected = model(ids, attention_mask=mask.long()).last_hidden_state
    *_, found = deberta.hidden_states(model, model.get_input_embeddings()(ids[mask]), [length, length - 4])
    assert torch.allclose(found, expected[mask], atol=1e-4)
    weight, direction = model.encoder.layer[0].attention.self.key_proj.weight, torch.randn(32)
    theirs = model(ids, attention_mask=mask.long()).last_hidden_state[mask]
    gradients = [torch.autograd.grad((states @ direction).mean(), weight)[0] for states in (found, theirs)]
    assert torch.allclose(*gradients, atol=1e-4)


def test_other_layouts_are_left_to_transformers():
    assert not deberta.is_supported(DebertaV2Config())
