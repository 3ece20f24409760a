import pytest
import torch

from aligner.encoder import deberta
from aligner.encoder.pruning import as_bits, prune
from aligner.errors import ModelError
from tests.aligner.encoder.test_deberta import tiny_model


def test_a_pruned_model_equals_one_whose_other_heads_and_neurons_are_silent():
    heads, neurons = torch.tensor([[1, 0, 1, 1], [0, 0, 1, 0]]).bool(), torch.arange(64).view(2, 32) % 3 > 0
    silenced, smaller = tiny_model(), tiny_model()
    ids = torch.randint(1, 50, (1, 9))
    with torch.no_grad():
        for layer, stay, fire in zip(silenced.encoder.layer, heads, neurons, strict=True):
            layer.attention.output.dense.weight.mul_(stay.repeat_interleave(8))
            layer.output.dense.weight.mul_(fire)
    prune(smaller, [[as_bits(one), as_bits(two)] for one, two in zip(heads, neurons, strict=True)])
    *_, found = deberta.hidden_states(smaller, smaller.get_input_embeddings()(ids[0]), [9])
    assert torch.allclose(found, silenced(ids).last_hidden_state[0], atol=1e-4)
    assert smaller.encoder.layer[1].attention.self.key_proj.weight.shape == (8, 32)


@pytest.mark.parametrize("layers", [[], [["f0"]], [["f0", "ff"]], [["00", "ffffffff"]], [["zz", "ffffffff"]]])
def test_a_damaged_list_is_refused(layers):
    with pytest.raises(ModelError, match="list of heads and neurons"):
        prune(tiny_model(), [["f0", "ffffffff"], *layers])
