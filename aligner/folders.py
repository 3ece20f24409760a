"""Model folders: a JSON config beside safetensors, written whole or not at all."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from aligner.catalog import CONFIG, FORMAT, read_config
from aligner.errors import ModelError
from ists.scheme import Scheme

WEIGHTS = "weights.safetensors"


class Inputs(NamedTuple):
    """The names of a layer's inputs when it was saved, and those that this version of Ligature gives it."""

    layer: str
    saved: Sequence[str]
    current: Sequence[str]


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which becomes `folder` if the block ends well."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ModelError(f"{folder} already exists, and a model is never overwritten. Name a new or empty folder.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".training-", dir=folder.parent)
    except OSError as error:
        raise ModelError(f"{folder} cannot be written: {error.strerror}.") from error
    with scratch:
        draft = Path(scratch.name) / "model"
        draft.mkdir()
        yield draft
        draft.replace(folder)


def write_config(folder: Path, method: str, **settings: Any) -> None:
    config: Mapping[str, Any] = {"format": FORMAT, "method": method, **settings}
    (folder / CONFIG).write_text(json.dumps(config, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def record_scheme(folder: Path, scheme: Scheme) -> None:
    config = read_config(folder)
    config["scheme"] = scheme.json
    write_config(folder, **config)


def save_weights(network: nn.Module, folder: Path) -> None:
    """Write the trainable weights, and so no frozen encoder, in half precision.

    The network is rounded likewise, so it answers as a loaded copy will.
    """
    weights = {}
    for name, weight in _trainable(network).items():
        weights[name] = weight.detach().half().cpu().contiguous()
        weight.data.copy_(weights[name])
    (folder / WEIGHTS).write_bytes(save(weights))


def check_known(folder: Path, used: Sequence[str], known: Sequence[str]) -> None:
    """A model may lack features and rules that were added since, but cannot do without those that it has learnt."""
    if unknown := [name for name in used if name not in known]:
        raise ModelError(f"{folder} needs {', '.join(map(repr, unknown))}, which this version of Ligature lacks.")


def load_weights(network: nn.Module, folder: Path, inputs: Inputs | None = None) -> None:
    """Fill every trainable weight of `network` from the folder. A new input weighs nothing until retraining."""
    path = folder / WEIGHTS
    try:
        weights = load_file(path)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error
    if inputs is not None and (name := f"{inputs.layer}.weight") in weights:
        check_known(folder, inputs.saved, inputs.current)
        weights[name] = _rearranged(weights[name], inputs)
    expected = {name: weight.shape for name, weight in _trainable(network).items()}
    if expected != {name: weight.shape for name, weight in weights.items()}:
        raise ModelError(f"{path} does not hold the weights that its {CONFIG} describes.")
    network.load_state_dict(weights, strict=False)


def _trainable(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weight for name, weight in network.named_parameters() if weight.requires_grad}


def _rearranged(weight: Tensor, inputs: Inputs) -> Tensor:
    """A weight that does not fit its saved names comes back empty, and so is refused."""
    if weight.shape[1:] != (len(inputs.saved),):
        return weight.new_empty(0)
    columns = [inputs.saved.index(name) if name in inputs.saved else -1 for name in inputs.current]
    return nn.functional.pad(weight, (0, 1))[:, columns]
