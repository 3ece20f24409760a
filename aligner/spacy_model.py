"""Where spaCy's English model is. This does without spaCy itself, which takes seconds to import."""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from aligner.errors import ModelError

_NAME, _VERSION = "en_core_web_md", "3.8.0"


def ensure_spacy_model() -> Path:
    """The folder of spaCy's English model, which the first call installs in the user's cache folder."""
    release = f"{_NAME}-{_VERSION}"
    package = find_spec(_NAME)
    if package and package.origin and (installed := Path(package.origin).with_name(release)).exists():
        return installed
    folder = user_cache_path("ligature", ensure_exists=True) / release
    if folder.exists():
        return folder
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        conda = ["micromamba", "create", "-qy", "--no-deps", "--override-channels", "-c", "conda-forge"]
        for command in (
            [*conda, f"spacy-model-{_NAME}={_VERSION}", "-p", f"{scratch}/conda"],
            [sys.executable, "-m", "spacy", "download", "--direct", release, "--no-deps", "--target", f"{scratch}/pip"],
        ):
            if folder.exists() or not shutil.which(command[0]):
                continue
            if subprocess.run(command, stdout=sys.__stderr__, check=False).returncode == 0:
                next(Path(scratch).rglob(f"{_NAME}/{release}")).rename(folder)
    if not folder.exists():
        raise ModelError(f"spaCy's {release} could not be downloaded. Check the network, or install it with pip.")
    return folder
