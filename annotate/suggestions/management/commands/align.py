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
from ists.jsonl import format_suggestion
from ists.pairs import Pair
from ists.reading import read_pairs
from ists.suggestions import Suggestion
from ists.wa import write_wa
from knowledge.graph import Graph
from knowledge.tables import read_edges

#: Pairs held in memory at once.
BATCH = 256


class Command(LigatureCommand):
    help = "Suggest links for the pairs in files, without a project, and write them as a .wa or .jsonl file."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "-o", "--output", required=True, type=Path, metavar="OUT", help="a .jsonl file, or else .wa"
        )
        parser.add_argument("--glossary", type=Path, metavar="FILE", help="a table of edges, used as a project's own")
        parser.add_argument("--model", default="default", help=f"{', '.join(METHODS)}, or a model's folder")
        parser.add_argument(
            "--system-chunks", action="store_true", help="ignore the files' chunks, and use the chunker"
        )
        add_column_options(parser)

    def handle(self, *, files: list[Path], output: Path, model: str, system_chunks: bool, **options: Any) -> None:
        # A first pass finds every fault in the files before the model takes its time.
        count = sum(1 for _ in read_pairs(files, chosen_columns(options)))
        glossary: Path | None = options["glossary"]
        edges = read_edges(glossary) if glossary else []
        if output.is_dir() or (output.exists() and any(output.samefile(file) for file in (*files, glossary) if file)):
            raise Refused(f"{output} is a folder or one of the input files. Name a new file for the output.")
        pairs = numbered(read_pairs(files, chosen_columns(options)))
        if system_chunks:
            pairs = (replace(pair, chunks1=None, chunks2=None) for pair in pairs)
        console = Console(stderr=True)
        said = self._suggestions(pairs, model_folder(model), Graph(graph_for(None).store, edges))
        tracked = track(said, "Aligning", count, console=console, disable=not console.is_terminal)
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.parent, prefix=".") as folder:
            draft = Path(folder, output.name)
            if output.suffix.lower() == ".jsonl":
                with draft.open("wb") as records:
                    records.writelines(format_suggestion(pair, suggestion) for pair, suggestion in tracked)
            else:
                with draft.open("w", encoding="utf-8", newline="\n") as stream:
                    write_wa((suggestion.applied_to(pair) for pair, suggestion in tracked), stream)
            draft.replace(output)
        self.stdout.write(f"Aligned {count:,} pair{'s' * (count != 1)} into {output}.")

    def _suggestions(self, pairs: Iterator[Pair], folder: Path, graph: Graph) -> Iterator[tuple[Pair, Suggestion]]:
        from aligner.loading import load_aligner

        aligner = load_aligner(folder)
        for note in aligner.notes(graph):
            self.stderr.write(note, style_func=str)
        while batch := list(islice(pairs, BATCH)):
            yield from zip(batch, aligner.align(batch, graph), strict=True)
