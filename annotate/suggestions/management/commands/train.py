from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID

from aligner.catalog import METHODS, model_folder
from aligner.options import Progress
from annotate.commands import LigatureCommand
from annotate.graph.store import graph_for
from ists.reading import read_pairs


class Command(LigatureCommand):
    help = "Train a model folder from gold: one or more .wa files, each with or without its chunk files."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
        parser.add_argument("--method", choices=METHODS, default="default")
        parser.add_argument("--start-from", metavar="MODEL", help="continue from this model, by name or folder")
        parser.add_argument("--encoder", help="another encoder on the Hugging Face hub")
        parser.add_argument("--epochs", type=int)
        parser.add_argument(
            "--teachers", type=int, default=0, metavar="N", help="train N models and distil them into one"
        )
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, files: list[Path], output: Path, start_from: str | None, **options: Any) -> None:
        pairs = list(read_pairs(files))
        from aligner.training import train

        stages: dict[str, TaskID] = {}
        with Bars(console=Console(stderr=True)) as bars:

            def show(progress: Progress) -> None:
                if progress.stage not in stages:
                    stages[progress.stage] = bars.add_task(progress.stage)
                loss = "" if progress.loss is None else f" (loss {progress.loss:.3f})"
                bars.update(
                    stages[progress.stage],
                    description=progress.stage + loss,
                    completed=progress.step,
                    total=progress.steps,
                )

            train(
                pairs,
                output,
                graph=graph_for(None),
                start_from=model_folder(start_from) if start_from else None,
                trained_on={"files": [file.name for file in files]},
                progress=show,
                **{name: options[name] for name in ("method", "encoder", "epochs", "teachers", "seed")},
            )
        self.stdout.write(f"Trained on {len(pairs):,} pairs. Use it with: align --model {output}")
