"""The options by which a command that needs no project chooses its model, scheme, languages and glossary."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aligner.catalog import METHODS, check_serves, model_folder, read_config, scheme_of, usual_method
from annotate.commands import add_languages_option, add_scheme_option, chosen_languages, chosen_scheme
from annotate.graph.store import graph_for
from ists.languages import ENGLISH, Languages
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL
from knowledge.graph import Graph
from knowledge.tables import read_edges


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument("--glossary", type=Path, metavar="FILE", help="a table of edges, used as a project's own")
    parser.add_argument("--model", default="default", help=f"{', '.join(METHODS)}, or a model's folder")
    add_scheme_option(parser, "the model's own, or semeval")
    add_languages_option(parser)


def chosen_model(options: Mapping[str, Any]) -> tuple[Path, Scheme, Languages]:
    """The folder of a model that serves the scheme and the languages, and those."""
    model = options["model"]
    scheme = chosen_scheme(options) or (SEMEVAL if model in METHODS else scheme_of(model_folder(model)))
    languages = chosen_languages(options) or ENGLISH
    folder = model_folder(usual_method(scheme, languages) if model == "default" else model)
    check_serves(read_config(folder)["method"], scheme, languages)
    return folder, scheme, languages


def chosen_graph(options: Mapping[str, Any]) -> Graph:
    return Graph(graph_for(None).store, read_edges(options["glossary"]) if options["glossary"] else [])
