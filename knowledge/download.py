"""Fetching ConceptNet's official dump into the user's cache folder."""

from collections.abc import Callable
from pathlib import Path

import pooch
from platformdirs import user_cache_path

from knowledge.importers.lines import BadSource

URL = "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz"
SHA256 = "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e"


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, progress: Callable[[int, int], None]) -> None:
        self.total = self._done = 0
        self._progress = progress

    def update(self, size: int) -> None:
        self._done = min(self._done + size, self.total)
        self._progress(self._done, self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def download_conceptnet(progress: Callable[[int, int], None]) -> Path:
    """A file is kept, and used again, only if its checksum is right. `progress` is told bytes done and in all."""
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=_Bar(progress), chunk_size=1 << 20, timeout=60)
    name, folder = URL.rpartition("/")[2], user_cache_path("ligature")
    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", name, folder, downloader=downloader))
    except OSError as error:
        raise BadSource(f"{URL} could not be downloaded. Fetch it another way and import the file. {error}") from error
    except ValueError as error:
        raise BadSource(f"The download of {URL} has the wrong checksum, and was deleted. Try again.") from error
