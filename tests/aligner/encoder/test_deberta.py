import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from aligner.encoder import deberta


def tiny_model():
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
    return DebertaV2Model(config).eval()


@pytest.mark.parametrize("lengths", [[9, 5], [3, 3, 3, 40, 128], [129, 7, 140], [600, 596]])
def test_the_fast_pass_equals_that_of_transformers(lengths, monkeypatch):
    monkeypatch.setattr("aligner.device.fast_bf16", lambda: False)
    model = tiny_model()
    ids = torch.randint(1, 50, (len(lengths), max(lengths)))
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    with torch.no_grad():
        expected = model(ids, attention_mask=mask.long()).last_hidden_state
    *_, found = deberta.hidden_states(model, model.get_input_embeddings()(ids[mask]), lengths)
    assert torch.allclose(found, expected[mask], atol=1e-4)
    weight, direction = model.encoder.layer[0].attention.self.key_proj.weight, torch.randn(32)
    theirs = model(ids, attention_mask=mask.long()).last_hidden_state[mask]
    gradients = [torch.autograd.grad((states @ direction).mean(), weight)[0] for states in (found, theirs)]
    assert torch.allclose(*gradients, atol=1e-4)
    deberta.fold(model)
    *_, folded = deberta.hidden_states(model, model.get_input_embeddings()(ids[mask]), lengths)
    assert torch.allclose(folded, expected[mask], atol=1e-4)


def test_other_layouts_are_left_to_transformers():
    assert not deberta.is_supported(DebertaV2Config())
