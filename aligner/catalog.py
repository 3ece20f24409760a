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
