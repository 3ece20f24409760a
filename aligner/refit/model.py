"""A refitted model: the folder of another, its foundation, with heads beside it."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from aligner.base import Aligner, SchemeAligner
from aligner.catalog import REFIT
from aligner.chunker import Chunked
from aligner.errors import ModelError
from aligner.folders import new_folder, record_scheme
from aligner.labelling.head import LABELS, LabelHead
from aligner.labelling.suggesting import relabelled
from aligner.lexical import Matrix
from aligner.refit.heads import LinkHead, Scope, TypeHead
from aligner.refit.sheets import GIVEN, RAW, Reader, Sheet, reader_of
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph


@dataclass(frozen=True)
class Heads:
    """All that quick learning fits. All but `labels` are by route."""

    scopes: Mapping[str, Scope] = field(default_factory=dict)
    links: Mapping[str, LinkHead] = field(default_factory=dict)
    types: Mapping[str, TypeHead] = field(default_factory=dict)
    labels: LabelHead | None = None

    def said(self, reader: Reader, sheet: Sheet, scheme: Scheme) -> Suggestion:
        weight = scope.weight(sheet) if (scope := self.scopes.get(sheet.route)) else 0
        for head in (self.links.get(sheet.route), self.types.get(sheet.route)):
            sheet = head.applied(sheet, weight) if head and weight else sheet
        return relabelled(sheet.pair, reader.decoded(sheet, scheme), scheme, self.labels, sheet.label_words)

    @classmethod
    def load(cls, folder: Path, labels: LabelHead | None) -> Self:
        try:
            tensors = load_file(folder / REFIT)

            def of(kind: str, fields: Sequence[str]) -> dict[str, list[Tensor]]:
                routes = [route for route in (RAW, GIVEN) if f"{kind}.{route}.{fields[0]}" in tensors]
                return {route: [tensors[f"{kind}.{route}.{name}"] for name in fields] for route in routes}

            scopes = {route: Scope(*parts) for route, parts in of("scopes", Scope._fields).items()}
            links = {route: LinkHead(*parts) for route, parts in of("links", LinkHead._fields).items()}
            types = {route: TypeHead(*parts) for route, parts in of("types", TypeHead._fields).items()}
        except (OSError, KeyError, SafetensorError) as error:
            raise ModelError(f"{folder / REFIT} cannot be read: {error}") from error
        return cls(scopes, links, types, labels)

    def save(self, folder: Path, foundation: Path, scheme: Scheme) -> None:
        """Write a whole model. Any heads that the `foundation` folder has are left behind."""
        kinds: dict[str, Mapping[str, Scope | LinkHead | TypeHead]] = {
            "scopes": self.scopes,
            "links": self.links,
            "types": self.types,
        }
        tensors = {
            f"{kind}.{route}.{name}": tensor.contiguous()
            for kind, heads in kinds.items()
            for route, head in heads.items()
            for name, tensor in head._asdict().items()
        }
        with new_folder(folder) as draft:
            left = shutil.ignore_patterns(REFIT, f"{LABELS}.*")
            shutil.copytree(foundation, draft, ignore=left, copy_function=shutil.copyfile, dirs_exist_ok=True)
            draft.chmod(0o755)  # An installed package's folders may be read-only.
            (draft / REFIT).write_bytes(save(tensors))
            record_scheme(draft, scheme)
            if self.labels:
                self.labels.save(draft, LABELS)


class Refitted(SchemeAligner):
    """It runs its `foundation`'s networks, which it may share with other models, so it loads in a moment."""

    def __init__(self, folder: Path, foundation: SchemeAligner) -> None:
        super().__init__(folder)
        self.foundation, self.reader = foundation, reader_of(foundation)
        self.heads = Heads.load(folder, self.head)

    @torch.no_grad()
    def propose(self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme) -> list[tuple[Chunked, Suggestion]]:
        sheets = self.reader.sheets(pairs, graph, scheme, self.heads.scopes)
        return [(sheet.chunked, self.heads.said(self.reader, sheet, scheme)) for sheet in sheets]

    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        return [suggestion for _, suggestion in self.propose(pairs, graph, SEMEVAL)]

    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        return self.foundation.weigh(phrases, graph)

    def words(self, pairs: Sequence[Pair]) -> list[Tensor]:
        return self.foundation.words(pairs)

    def typed(
        self, pairs: Sequence[Pair], links: Sequence[Sequence[Link]], words: Sequence[Tensor], graph: Graph | None
    ) -> list[Sequence[SuggestedLink]]:
        return self.foundation.typed(pairs, links, words, graph)


def parts_of(model: Aligner) -> tuple[Aligner, Heads]:
    """Any model as a foundation and heads."""
    if isinstance(model, Refitted):
        return model.foundation, model.heads
    return model, Heads(labels=model.head if isinstance(model, SchemeAligner) else None)
