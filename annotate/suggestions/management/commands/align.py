from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console
from rich.progress import track

from aligner.catalog import METHODS, model_folder
from annotate.commands import LigatureCommand, add_column_options, chosen_columns
from annotate.errors import Refused
from annotate.graph.store import graph_for
from ists.ids import numbered
from ists.pairs import Pair
from ists.reading import read_pairs
from ists.wa import write_wa

#: Pairs held in memory at once.
BATCH = 256


class Command(LigatureCommand):
    help = "Suggest links for the pairs in files, without a project, and write them as a .wa file."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT.wa")
        parser.add_argument("--model", default="default", help=f"{', '.join(METHODS)}, or a model's folder")
        parser.add_argument(
            "--system-chunks", action="store_true", help="ignore the files' chunks, and use the chunker"
        )
        add_column_options(parser)

    def handle(self, *, files: list[Path], output: Path, model: str, system_chunks: bool, **options: Any) -> None:
        # A first pass finds every fault in the files before the model takes its time.
        count = sum(1 for _ in read_pairs(files, chosen_columns(options)))
        if output.is_dir() or (output.exists() and any(output.samefile(file) for file in files)):
            raise Refused(f"{output} is a folder or one of the input files. Name a new file for the output.")
        pairs = numbered(read_pairs(files, chosen_columns(options)))
        if system_chunks:
            pairs = (replace(pair, chunks1=None, chunks2=None) for pair in pairs)
        aligned = self._aligned(pairs, model_folder(model))
        console = Console(stderr=True)
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.parent, prefix=".") as folder:
            draft = Path(folder, output.name)
            with draft.open("w", encoding="utf-8", newline="\n") as stream:
                write_wa(track(aligned, "Aligning", count, console=console, disable=not console.is_terminal), stream)
            draft.replace(output)
        self.stdout.write(f"Aligned {count:,} pair{'s' * (count != 1)} into {output}.")

    def _aligned(self, pairs: Iterator[Pair], folder: Path) -> Iterator[Pair]:
        from aligner.loading import load_aligner

        aligner, graph = load_aligner(folder), graph_for(None)
        for note in aligner.notes(graph):
            self.stderr.write(note, style_func=str)
        while batch := list(islice(pairs, BATCH)):
            for pair, suggestion in zip(batch, aligner.align(batch, graph), strict=True):
                yield suggestion.applied_to(pair)
