"""All that a person can say about an import, on the page, through the API or to the command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotate.errors import Refused
from annotate.projects.models import Project
from ists.columns import USUAL, Columns
from ists.reading import ReadAs


@dataclass(frozen=True)
class Options:
    columns: Columns = USUAL
    encoding: str = ""
    tokens: str = ""
    #: The number of a sentence's first word in a Pharaoh file.
    count_from: int | None = None
    #: What becomes of the files' links: gold, the suggestions of a system with this name, or nothing.
    gold: bool = False
    suggestions: str = ""
    skip_bad: bool = False
    #: A row takes the place of the pair that has its id and nearly its text.
    replace: bool = False
    #: Pairs that people have worked on are changed too.
    overwrite: bool = False
    #: The batch's name, and the other columns that people are to see beside a pair.
    name: str = ""
    show: Sequence[str] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Options":
        return cls(**{**data, "columns": Columns(**data["columns"])})

    def read_as(self, project: Project) -> ReadAs:
        if self.gold and self.suggestions:
            raise Refused("Links are taken as gold or as suggestions, not as both.")
        if len(self.suggestions) > 80 or not self.suggestions.isprintable():
            raise Refused("A system's name is one line of at most 80 characters.")
        read_as = ReadAs(
            project.scheme,
            project.languages,
            "gold" if self.gold else "suggestions" if self.suggestions else "spare",
            self.count_from,
            skip_bad=self.skip_bad,
        )
        return read_as.told(self.encoding, self.tokens)


NO_OPTIONS = Options()
