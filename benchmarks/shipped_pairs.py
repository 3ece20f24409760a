"""Lists the fingerprints of the pairs that the shipped models learnt from. Run it when their training data changes."""

import json
import os

import django

from aligner.catalog import METHODS, MULTILINGUAL
from annotate.projects.duplicates import fingerprint
from benchmarks.quality_data import TRAIN_SETS, official
from benchmarks.words_data import MTREF_DEV_TRAINED, mtref


def listing(digits: int) -> dict[str, dict[str, object]]:
    sets = {
        "SemEval-2016 train": (METHODS, [pair for name in TRAIN_SETS for pair in official(name)]),
        # `default` learnt from a sample of these.
        "MTRef train": (("default", MULTILINGUAL), mtref("train")),
        "MTRef dev": ((MULTILINGUAL,), mtref("dev")[:MTREF_DEV_TRAINED]),
    }
    return {
        name: {
            "methods": list(methods),
            "pairs": " ".join(sorted({fingerprint(pair.tokens1, pair.tokens2)[:digits] for pair in pairs})),
        }
        for name, (methods, pairs) in sets.items()
    }


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "ligature.settings"
    django.setup()
    from annotate.learning.lessons import DIGITS, SHIPPED_PAIRS

    sets = listing(DIGITS)
    SHIPPED_PAIRS.write_text(json.dumps(sets, indent=1) + "\n")
    print(f"Pairs listed in {SHIPPED_PAIRS.name}: {sum(len(str(each['pairs']).split()) for each in sets.values())}")


if __name__ == "__main__":
    main()
