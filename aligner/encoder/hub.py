"""Pretrained encoders: named on the Hugging Face hub or by folder, and pinned by a checksum. Imports no torch."""

import hashlib
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub.utils.tqdm import tqdm

from aligner.catalog import CONFIG, read_config
from aligner.errors import ModelError

_SECONDS_A_REPORT = 0.5
_WEIGHTS = "model.safetensors"
_FILES = ["config.json", _WEIGHTS, "tokenizer.json"]

#: Hears of an encoder's name, the bytes that have come, and how many there are.
Report = Callable[[str, int, int], None]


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


def fetch_encoders(folder: Path, report: Report) -> None:
    """Download the weights that a model folder names, if the cache lacks them, for a caller that has no terminal."""
    for config in (folder / CONFIG, *folder.glob(f"*/{CONFIG}")):
        named = read_config(config.parent).get("encoder")
        if named and not Path(named["name"]).is_dir() and not _cached(named["name"], named["revision"]):
            _download_weights(named["name"], named["revision"], report)


def _download_weights(name: str, revision: str | None, report: Report) -> None:
    """`report` is called in this thread, whichever the hub's client counts bytes in."""
    counted = [0, 0]

    class Counter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]
            self.done, self.size = options.get("initial") or 0, options.get("total") or 0

        def update(self, n: float | None = 1) -> None:
            self.done += int(n or 0)
            counted[:] = max(counted[0], self.done), max(counted[1], self.size)

    pool = ThreadPoolExecutor(1)
    download = pool.submit(hf_hub_download, name, _WEIGHTS, revision=revision, tqdm_class=Counter)
    pool.shutdown(wait=False)
    while wait([download], _SECONDS_A_REPORT).not_done:
        report(name, *counted)
    if error := download.exception():
        raise _not_downloaded(name, error) from error


def _not_downloaded(name: str, error: BaseException) -> ModelError:
    return ModelError(f"The encoder {name} could not be downloaded from huggingface.co: {error}")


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
        raise _not_downloaded(name, error) from error


def _missing(folder: Path) -> list[str]:
    return [file for file in _FILES if not (folder / file).is_file()]


def _checksum(folder: Path) -> str:
    path = folder / _WEIGHTS
    return _digest(path, path.stat().st_mtime_ns)


@cache
def _digest(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
