"""From a name or a folder to an aligner that is ready to use."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.catalog import CHUNKER, CONFIG, METHODS, MULTILINGUAL, model_folder, part_folder, read_config
from aligner.encoder.hub import encoder_folder
from aligner.errors import ModelError
from aligner.spacy_model import ensure_spacy_model

if TYPE_CHECKING:
    from aligner.base import Aligner


def load_aligner(name_or_folder: str | Path) -> "Aligner":
    folder = model_folder(name_or_folder)
    method = read_config(folder)["method"]
    if method not in METHODS:
        raise ModelError(f"{folder} holds a model of kind {method!r}, which is not one of {', '.join(METHODS)}.")
    try:
        aligner: Aligner = import_module(f"aligner.{method}.model").load(folder)
    except (KeyError, TypeError) as error:
        raise ModelError(f"{folder / CONFIG} is damaged: {error!r}") from error
    return aligner


def fetch_models(*, multilingual: bool = False) -> None:
    """Download what the default model needs, with progress bars. What is cached needs no network."""
    folder = model_folder("default")
    for part in (folder, part_folder(folder, CHUNKER), *[model_folder(MULTILINGUAL)] * multilingual):
        encoder = read_config(part)["encoder"]
        encoder_folder(encoder["name"], encoder["revision"])
    ensure_spacy_model()
