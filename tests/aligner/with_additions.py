"""Ligature as it might be later, with one more feature of spelling and one more rule, each ahead of the others.

Feature lists are fixed on import, so this runs as a program. It scores folders, retrains them, and prints JSON.
"""

import json
import sys
from pathlib import Path

import numpy as np

from aligner import lexical, rules
from aligner.rules.rule import shape
from ists.suggestions import Evidence

spelling = lexical.phrase_features


def with_a_feature(*arguments):
    return np.pad(spelling(*arguments), ((0, 0), (0, 0), (1, 0)), constant_values=1)


def everywhere(batch, graph):
    reason = (Evidence("R3", "always"),)
    return [
        rules.Finding.of(each, dict.fromkeys(np.ndindex(shape(each)), reason), np.ones((*shape(each), 1), np.float32))
        for each in batch
    ]


def main(scratch):
    features = lexical.FEATURES
    lexical.FEATURES = ("added", *features)

    def phrase_features(*arguments):
        lexical.FEATURES = features
        try:
            return with_a_feature(*arguments)
        finally:
            lexical.FEATURES = ("added", *features)

    lexical.phrase_features = phrase_features
    rules.RULES = (rules.Rule("R3", everywhere, ("always",)), *rules.RULES)

    from aligner.catalog import read_config
    from aligner.training import train
    from tests.aligner.test_release import FOLDERS, PAIRS, measured

    report = {"figures": {name: measured(folder, ["chunked"]) for name, folder in FOLDERS.items()}, "retrained": {}}
    for name in ("shipped default", "retrained pointer", "retrained imatch"):
        method = read_config(FOLDERS[name])["method"]
        bare = [type(pair)(pair.id, pair.tokens1, pair.tokens2, links=pair.links) for pair in PAIRS[:4]]
        train(bare, scratch / method, method=method, start_from=FOLDERS[name], epochs=1)
        report["retrained"][method] = measured(scratch / method, ["chunked"])["chunked"]["ali"]
    print(json.dumps(report))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
