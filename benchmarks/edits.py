"""Train the `edits` scheme on arXivEdits as a project's gold would, and score the edits found and their intentions.

    python -m benchmarks.edits [--dev] [--pairs N]

An edit is found if both its runs are exact. A pair may have several right sets of edits, and each system is scored
against the one that suits it best. The plain diff is Python's difflib on the tokens. The last line is the accuracy of
the intentions, on the gold's own edits.
"""

import argparse
import difflib
import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from aligner.base import SchemeAligner
from aligner.catalog import MULTILINGUAL
from aligner.labelling.suggesting import relabelled
from aligner.loading import load_aligner
from aligner.training import train
from benchmarks.quality import calibration_error
from benchmarks.quality_data import data_folder
from ists.links import Link
from ists.metric import Figures, figures, tally
from ists.pairs import Pair
from ists.scheme import UNLABELLED
from ists.scheme_files import preset
from ists.suggestions import SuggestedLink, Suggestion

EDITS = preset("edits")
_LABELS = {
    "Content": "content",
    "Improve-grammar-Typo": "grammar",
    "Format": "format",
    "Lang-accurate-spefific": "accuracy",
    "Lang-professional-Improve-style": "style",
    "Lang-improve-readability-Simplify": "simplification",
    "Lang-other": "other",
}


def arxiv_edits(part: str) -> list[list[Pair]]:
    """Each pair once for each right set of its edits."""
    found = []
    for key, record in json.loads((data_folder() / "edits" / f"{part}.json").read_bytes()).items():
        pair = Pair(key, tuple(record["sentence-1"].split()), tuple(record["sentence-2"].split())).by_word()
        sets = [record[f"edits-combination-{number}"].values() for number in range(3)]
        found.append([replace(pair, links=tuple(map(_edit, edits))) for edits in sets if edits or edits is sets[0]])
    return found


def _edit(edit: dict[str, Any]) -> Link:
    source, target = (tuple(range(*edit[f"sentence-{side}-token-indices"] or (0,))) for side in (1, 2))
    return Link(source, target, _LABELS.get(edit["intention"], "other"))


def plain_diff(pair: Pair, label: str) -> list[Link]:
    steps = difflib.SequenceMatcher(None, pair.tokens1, pair.tokens2, autojunk=False).get_opcodes()
    return [Link(tuple(range(a, b)), tuple(range(c, d)), label) for step, a, b, c, d in steps if step != "equal"]


def scored(gold: Sequence[Sequence[Pair]], said: Iterable[Sequence[Link]]) -> Figures:
    tallies = ([tally(pair, links, EDITS) for pair in right] for right, links in zip(gold, said, strict=True))
    return figures(max(some, key=lambda each: figures([each]).ali) for some in tallies)


def intentions(aligner: SchemeAligner, pairs: Sequence[Pair]) -> list[bool]:
    """The model is told where the edits are, and not what they are for."""
    right = []
    for pair, words in zip(pairs, aligner.words([pair.without_links() for pair in pairs]), strict=True):
        given = tuple(SuggestedLink(replace(link, type=UNLABELLED), 1) for link in pair.links or ())
        said = relabelled(pair.without_links(), Suggestion((), (), given, 1), EDITS, aligner.head, words).links
        right += [each.link.type == link.type for each, link in zip(said, pair.links or (), strict=True)]
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dev", action="store_true", help="score the dev set, not the test set")
    parser.add_argument("--pairs", type=int, help="train on only this many")
    options = parser.parse_args()
    taught = [right[0] for right in arxiv_edits("train")[: options.pairs]]
    gold = arxiv_edits("dev" if options.dev else "test")
    pairs = [right[0] for right in gold]
    ((commonest, _),) = Counter(link.type for pair in taught for link in pair.links or ()).most_common(1)
    with tempfile.TemporaryDirectory() as scratch:
        began = time.perf_counter()
        train(taught, Path(scratch, "model"), method=MULTILINGUAL, scheme=EDITS)
        print(f"Trained on {len(taught)} pairs in {time.perf_counter() - began:.0f} s")
        trained = load_aligner(Path(scratch, "model"))
        assert isinstance(trained, SchemeAligner)
        said = {"shipped model": load_aligner(MULTILINGUAL).align(pairs, None, EDITS), "trained": trained.align(pairs)}
        right = intentions(trained, pairs)
    systems = {f"plain diff, all “{commonest}”": [plain_diff(pair, commonest) for pair in pairs]}
    systems |= {name: [[each.link for each in one.links] for one in some] for name, some in said.items()}
    print(f"{'F1':30}{'edits found':>14}{'with their intention':>22}")
    for name, links in systems.items():
        found = scored(gold, links)
        print(f"{name:30}{found.ali:14.3f}{found.type:22.3f}")
    outcomes = [
        (each.confidence, any(each.link in (pair.links or ()) for pair in some))
        for some, one in zip(gold, said["trained"], strict=True)
        for each in one.links
    ]
    print(f"Calibration error of the trained model: {calibration_error(outcomes):.3f}")
    usual = fmean(link.type == commonest for pair in pairs for link in pair.links or ())
    print(
        f"Accuracy of intention on {len(right)} given edits, where “{commonest}” gets {usual:.3f}: {fmean(right):.3f}"
    )


if __name__ == "__main__":
    main()
