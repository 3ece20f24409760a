"""A system's results on each gold pair, packed so that a page can read 50,000 of them at once."""

import base64
import io
from dataclasses import dataclass
from enum import IntFlag
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ists.measure import Measure
from ists.scheme import Scheme
from ists.scoresheet import Mask, Scoresheet

#: The most systems that are compared at a time.
MAX_SYSTEMS = 12


class Mark(IntFlag):
    #: The system learnt from the pair.
    TRAINED = 1
    #: Someone saw its links for the pair before the gold was made.
    SHOWN = 2
    #: It has no prediction for the pair, which its sheet counts as no links.
    LACKING = 4


@dataclass(frozen=True, eq=False)
class Results:
    """Each array has an entry for each of the sheet's pairs, which are in the project's order."""

    #: The ids of the gold rows. Those never change, so a result holds for as long as its gold is current.
    golds: NDArray[Any]
    batches: NDArray[Any]
    marks: NDArray[Any]
    sheet: Scoresheet

    def only(self, kept: Mask) -> "Results":
        return Results(self.golds[kept], self.batches[kept], self.marks[kept], self.sheet.only(kept))

    def marked(self, mark: Mark) -> Mask:
        return np.asarray(self.marks & int(mark), np.bool_)

    def packed(self) -> str:
        """As text, which every database and every backup holds alike."""
        sheet, file = self.sheet, io.BytesIO()
        np.savez_compressed(
            file,
            golds=self.golds,
            batches=self.batches,
            marks=self.marks,
            tallies=sheet.tallies.astype(np.float32),
            matches=sheet.matches,
            uses=sheet.uses,
            credits=sheet.credits.astype(np.float32),
        )
        return base64.b64encode(file.getvalue()).decode()


def unpacked(text: str, scheme: Scheme) -> Results:
    golds, batches, marks, *sheet = _arrays(text)
    return Results(golds, batches, marks, Scoresheet(Measure(scheme), *sheet))


@lru_cache(maxsize=MAX_SYSTEMS)
def _arrays(text: str) -> list[NDArray[Any]]:
    with np.load(io.BytesIO(base64.b64decode(text))) as arrays:
        return [arrays[name] for name in ("golds", "batches", "marks", "tallies", "matches", "uses", "credits")]
