"""Pretrained encoders: named on the Hugging Face hub or by folder, and pinned by a checksum. Imports no torch."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from huggingface_hub import snapshot_download

from aligner.errors import ModelError

_WEIGHTS = "model.safetensors"
_FILES = ["config.json", _WEIGHTS, "tokenizer.json"]


@dataclass(frozen=True, slots=True)
class Pretrained:
    """How a model folder names its encoder."""

    name: str
    revision: str | None
    sha256: str

    @classmethod
    def named(cls, name: str) -> Self:
        """The encoder that `name` means today."""
        folder = encoder_folder(name)
        if Path(name).is_dir():
            return cls(str(folder.resolve()), None, _checksum(folder))
        return cls(name, folder.name if re.fullmatch("[0-9a-f]{40}", folder.name) else None, _checksum(folder))

    def folder(self) -> Path:
        """Where its files are, once it is certain that they are the ones that the model was trained on."""
        folder = encoder_folder(self.name, self.revision)
        if (found := _checksum(folder)) != self.sha256:
            raise ModelError(
                f"The encoder {self.name} is not the one that this model was trained on: {folder / _WEIGHTS} has "
                f"SHA-256 {found}, not {self.sha256}. Delete it to download it again, or retrain the model."
            )
        return folder


def encoder_folder(name: str, revision: str | None = None) -> Path:
    """The encoder's files, downloaded only if the cache lacks them."""
    folder = Path(name) if Path(name).is_dir() else _cached(name, revision) or _download(name, revision)
    if missing := _missing(folder):
        raise ModelError(f"The encoder {name} has no {' or '.join(missing)}.")
    return folder


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    return None if _missing(folder) else folder


def _download(name: str, revision: str | None) -> Path:
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # The hub's client passes on the errors of whichever HTTP library it uses.
        raise ModelError(f"The encoder {name} could not be downloaded from huggingface.co: {error}") from error


def _missing(folder: Path) -> list[str]:
    return [file for file in _FILES if not (folder / file).is_file()]


def _checksum(folder: Path) -> str:
    path = folder / _WEIGHTS
    return _digest(path, path.stat().st_mtime_ns)


@cache
def _digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
