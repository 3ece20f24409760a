"""What a project's live model learns from an annotator, through the product's own queue, workers and gate.

    python -m benchmarks.learning [--start FOLDER] [--seeds 3] [--parts answers forgetting edits words ...]

With no options it measures the headline figure. The start model knows headlines and images only. 100 answers-students
train pairs are set aside, and the others, which share no sentence with them, are imported into a project with the
default settings. There a simulated annotator corrects each suggestion to the official gold.

Quick learning:
  answers     the gain in Type+Score by 50 and by 200 gold pairs, and the links that were left to correct
  forgetting  the same, and then the headlines and images test sets
  edits       the intentions of arXivEdits by 100 gold pairs, from no label at all
  words       English-Hungarian word links by 50 gold pairs
  careless    annotators who accept everything unread, or label at random
  rounds      the time of a round at 200 gold pairs, on the shipped models
Full retraining:
  random, grouped  each candidate at --sizes, on pairs set aside at random or with no shared sentence
  orders           the queue's orders
  timing           the time of a run
"""

import argparse
import os
import tempfile
from pathlib import Path

import django

from aligner.training import train
from benchmarks.quality_data import TEST_SETS, official

QUICK_PARTS = ("answers", "forgetting", "edits", "words", "careless", "rounds")
FULL_PARTS = ("random", "grouped", "orders", "timing")
#: A start model on a larger encoder would take most of an hour to train on a processor.
START_ENCODER, START_EPOCHS = "sentence-transformers/all-MiniLM-L6-v2", 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--start", type=Path, help="the start model's folder; it is trained there if it is missing")
    parser.add_argument("--encoder", default=START_ENCODER, help="the encoder of a start model that has to be trained")
    parser.add_argument("--epochs", type=int, default=START_EPOCHS, help="and its epochs")
    parser.add_argument("--parts", nargs="+", choices=QUICK_PARTS + FULL_PARTS, default=["answers"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 100, 200], help="corrections, at most 230")
    parser.add_argument("--order-size", type=int, default=100, help="corrections when queue orders are compared")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="ligature-benchmark-") as scratch:
        _use_new_home(Path(scratch, "home"))
        start = options.start or Path(scratch, "start")
        if not start.exists() and set(options.parts) - {"edits", "words", "rounds"}:
            print("Training the start model on the headlines and images train sets")
            pairs = [pair for name in TEST_SETS for pair in official(name)]
            train(pairs, start, encoder=options.encoder, epochs=options.epochs)
        summaries = [*_full_parts(start, options), *_quick_parts(start, options)]
    print("", *summaries, sep="\n")


def _quick_parts(start: Path, options: argparse.Namespace) -> list[str]:
    from benchmarks import learning_quick as quick
    from benchmarks.learning_project import workers

    parts, seeds = set(options.parts), range(options.seeds)
    summaries = quick.time_rounds() if "rounds" in parts else []
    if not parts & {*QUICK_PARTS} - {"rounds"}:
        return summaries
    with workers():
        summaries += quick.word_links(seeds) if "words" in parts else []
        summaries += quick.edit_intentions(seeds) if "edits" in parts else []
        summaries += quick.careless_annotators(start, seeds) if "careless" in parts else []
        if parts & {"answers", "forgetting"}:
            summaries += quick.student_answers(start, seeds, forgetting="forgetting" in parts)
    return summaries


def _full_parts(start: Path, options: argparse.Namespace) -> list[str]:
    from benchmarks.learning_retraining import compare_orders, learning_curve, time_retraining

    summaries, sizes = [], sorted(options.sizes)
    if "orders" in options.parts:
        compare_orders(start, options.order_size, options.seeds)
    if "timing" in options.parts:
        summaries.append(
            f"Seconds to retrain on a worker's share of the cores: {time_retraining(start, sizes[-1]):.0f}"
        )
    for part in (part for part in ("grouped", "random") if part in options.parts):
        gain = learning_curve(start, sizes, grouped=part == "grouped")
        summaries.append(f"Gain in Type+Score of a retraining on {sizes[-1]} corrections, {part}: {gain:.4f}")
    return summaries


def _use_new_home(home: Path) -> None:
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "NEO4J_URI"):
        os.environ.pop(name, None)
    os.environ.update(LIGATURE_HOME=str(home), DJANGO_SETTINGS_MODULE="ligature.settings")
    django.setup()
    from annotate.database import prepare_database

    prepare_database()


if __name__ == "__main__":
    main()
