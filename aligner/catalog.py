"""Which aligners exist and where their model folders are. Imports no torch or spaCy."""

import json
from pathlib import Path
from typing import Any

from aligner.errors import ModelError

METHODS = ("default", "pointer", "imatch")
SHIPPED = Path(__file__).parent / "weights"
CONFIG = "config.json"
#: The layout of model folders that this code reads and writes.
FORMAT = 1


def model_folder(name_or_folder: str | Path) -> Path:
    """The folder of a shipped model, by name, or of a trained one, by path."""
    folder = SHIPPED / str(name_or_folder) if name_or_folder in METHODS else Path(name_or_folder)
    if not (folder / CONFIG).is_file():
        raise ModelError(f"{name_or_folder} is not a model: give {', '.join(METHODS)} or a folder with a {CONFIG}.")
    return folder


def chunker_folder(folder: Path) -> Path:
    """A model's own chunker. The shipped models share one."""
    own = folder / "chunker"
    return own if own.is_dir() else SHIPPED / "chunker"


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
