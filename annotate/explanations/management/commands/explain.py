import json
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from aligner.explanation import explain
from annotate.commands import LigatureCommand
from annotate.errors import Refused
from annotate.explanations.explanations import drawing_of
from annotate.review.suggestions import typed_pair
from annotate.suggestions.options import add_model_options, chosen_graph, chosen_model
from ists.drawing import label_of
from ists.languages import strange_languages
from ists.links import Link
from ists.scheme import Scheme


class Command(LigatureCommand):
    help = "Say why two sentences are alike, without a project: the links, their reasons, and a score from 0 to 5."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sentences", nargs=2, metavar="SENTENCE")
        parser.add_argument("--svg", type=Path, metavar="FILE", help="also draw the links in this .svg file")
        parser.add_argument("--json", action="store_true", help="print JSON, as the API gives it")
        add_model_options(parser)

    def handle(self, *, sentences: list[str], svg: Path | None, **options: Any) -> None:
        folder, scheme, languages = chosen_model(options)
        if any("\ud800" <= letter <= "\udfff" for letter in "".join(sentences)):
            raise Refused("The sentences are not in this terminal's encoding.")
        if svg and (svg.suffix.lower() != ".svg" or svg.is_dir()):
            raise Refused(f"{svg} cannot hold the drawing. Name a file that ends in .svg.")
        pair, graph = typed_pair(sentences[0], sentences[1], languages), chosen_graph(options)
        for note in strange_languages([pair], languages):
            self.stderr.write(f"{note} Name the languages with --languages.", style_func=str)

        from aligner.loading import load_aligner

        aligner = load_aligner(folder)
        for note in aligner.notes(graph):
            self.stderr.write(note, style_func=str)
        explanation = explain(pair, aligner.align([pair], graph, scheme)[0], scheme, languages)
        if svg:
            svg.parent.mkdir(parents=True, exist_ok=True)
            svg.write_text(drawing_of(explanation, scheme), encoding="utf-8")
        lines = [json.dumps(explanation, ensure_ascii=False)] if options["json"] else _lines(explanation, scheme)
        self.stdout.write("\n".join(lines))


def _lines(explanation: Mapping[str, Any], scheme: Scheme) -> Iterator[str]:
    yield "Adds  Costs  Link"
    for row in (*explanation["links"], *explanation["rest"]):
        said = row["sentence"]
        if "type" in row:
            label = label_of(Link.from_json(row), scheme) or "no label"
            said = f"{row['words1'] or '(nothing)'} <==> {row['words2'] or '(nothing)'}: {label}"
        yield f"{row['share']:4.2f}  {row['lost']:5.2f}  {said}"
        yield from (f"{'':15}- {reason}" for reason in row.get("reasons", ()))
    yield from ("", *explanation["summary"], "")
    yield f"Score from 0 to 5: {explanation['score']:.2f}"
