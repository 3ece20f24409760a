"""Which aligners exist and where their model folders are. Imports no torch or spaCy."""

import json
from pathlib import Path
from typing import Any

from aligner.errors import ModelError
from ists.errors import InputError
from ists.languages import ENGLISH, Languages
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL, is_semeval, scheme_from

#: These align chunks of English.
ENGLISH_METHODS = ("default", "pointer", "imatch")
MULTILINGUAL = "multilingual"
METHODS = (*ENGLISH_METHODS, MULTILINGUAL)
SHIPPED = Path(__file__).parent / "weights"
CONFIG = "config.json"
#: The heads that quick learning has put on a model, and the kinds of model that can have them.
REFIT, REFITTABLE = "refit.safetensors", ("default", MULTILINGUAL)
#: The layout of model folders that this code reads and writes.
FORMAT = 1
#: The models that a model keeps within its folder. Those of these names in `SHIPPED` must never change, since
#: folders from release 0.1 borrow them.
PARTS = CHUNKER, LABELLER = "chunker", "labeller"


def model_folder(name_or_folder: str | Path) -> Path:
    """The folder of a shipped model, by name, or of a trained one, by path."""
    folder = SHIPPED / str(name_or_folder) if name_or_folder in METHODS else Path(name_or_folder)
    if not (folder / CONFIG).is_file():
        raise ModelError(f"{name_or_folder} is not a model: give {', '.join(METHODS)} or a folder with a {CONFIG}.")
    return folder


def part_folder(folder: Path | None, part: str) -> Path:
    """A model's own copy of one of `PARTS`, or else the shipped one."""
    return folder / part if folder is not None and (folder / part).is_dir() else SHIPPED / part


def read_config(folder: Path) -> dict[str, Any]:
    """A model's `method`, `trained_on`, and whatever its method needs to rebuild it."""
    path = folder / CONFIG
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error
    if not isinstance(config, dict) or config.get("format") != FORMAT or "method" not in config:
        raise ModelError(f"{path} does not describe a model in format {FORMAT}, which this version of Ligature reads.")
    return config


def scheme_of(folder: Path) -> Scheme:
    """The scheme that a model was trained for. A folder that names none is for the task's own."""
    recorded = read_config(folder).get("scheme")
    try:
        return SEMEVAL if recorded is None else scheme_from(recorded, str(folder / CONFIG))
    except InputError as error:
        raise ModelError(str(error)) from error


def usual_method(scheme: Scheme, languages: Languages) -> str:
    """What "default" means for this material."""
    return "default" if scheme.chunked and languages == ENGLISH else MULTILINGUAL


def check_serves(method: str, scheme: Scheme, languages: Languages = ENGLISH) -> None:
    usual = usual_method(scheme, languages)
    if method not in (usual, MULTILINGUAL) and not (usual == "default" and is_semeval(scheme)):
        labels = "" if method == "default" else ", with the SemEval labels"
        raise ModelError(f"A model of the kind “{method}” aligns only chunks of English{labels}. Use “{usual}”.")


def chosen_method(wanted: str, scheme: Scheme, languages: Languages) -> str:
    method = usual_method(scheme, languages) if wanted == "default" else wanted
    check_serves(method, scheme, languages)
    return method
