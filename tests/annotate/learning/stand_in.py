"""Gold in bulk, and a trainer whose models say what a test tells them to."""

import hashlib
import json

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from aligner.options import Progress
from annotate.learning.versions import next_number
from annotate.projects.models import Pair
from annotate.review.models import Gold
from annotate.suggestions.verdict import Verdict
from ists.links import Link
from ists.suggestions import SuggestedLink, Suggestion
from tests.annotate.team import CHUNKS, DOG, PARK, RUNS, link, publish

RIGHT = [DOG, RUNS, PARK]
#: Every chunk is linked rightly, and one type is wrong.
MISTYPED = [DOG, RUNS, {**PARK, "type": "REL"}]
WORSE = [DOG, link([2], [3], "SIMI", 3), {**PARK, "type": "REL"}]


def add_gold(project, count, links=RIGHT, *, blind=False, texts=None, **gold):
    """Each pair is "A dog runs in park N" unless `texts` gives its two sentences. Returns the gold rows."""
    pairs = []
    for position in range(project.last_position + 1, project.last_position + count + 1):
        text1, text2 = texts or (f"A dog runs in park {position}", "A brown dog sprints outside")
        sentences = {"text1": text1, "text2": text2, "tokens1": text1.split(), "tokens2": text2.split()}
        pairs.append(Pair(**sentences, state="gold", vacant=False, blind=blind, planned=1))
    publish(project, pairs)
    gold = {"origin": "sole", "condition": "blind" if blind else "assisted", "links": links, **CHUNKS, **gold}
    return Gold.objects.bulk_create(Gold(pair=pair, **gold) for pair in pairs)


def add_version(project, method="default", *, passed=True):
    """One that has never been live, with a file that no model could be loaded from."""
    stored = {"archive": default_storage.save("version.zip", ContentFile(b"zip")), "size": 3}
    stored["sha256"] = hashlib.sha256(b"zip").hexdigest()
    gate = Verdict(passed, "It was judged.", method, 0, 0, 0, None).to_json()
    return project.versions.create(number=next_number(project), method=method, gate=gate, **stored)


class StandIn:
    """The shipped model says MISTYPED of every pair, and a retrained one says `learns`."""

    def __init__(self, monkeypatch, folder):
        self.learns, self.calls, self.asked, self.midway = RIGHT, [], [], lambda: None
        for method in ("default", "pointer", "imatch"):
            write_model(folder / "shipped" / method, method, MISTYPED)
        monkeypatch.setattr("aligner.catalog.SHIPPED", folder / "shipped")
        monkeypatch.setattr("aligner.training.train", self.train)
        monkeypatch.setattr("aligner.loading.load_aligner", lambda folder: Parrot(folder, self.asked))

    def train(self, pairs, folder, *, method, progress, start_from, trained_on, graph, held_out, scheme):
        self.calls.append({"pairs": pairs, "method": method, "start_from": start_from})
        progress(Progress("Training the aligner", 1, 2, 0.9))
        self.midway()
        progress(Progress("Training the aligner", 2, 2, 0.4))
        write_model(folder, method, self.learns)

    @property
    def trained_ids(self):
        return {pair.id for call in self.calls for pair in call["pairs"]}


def write_model(folder, method, links):
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps({"format": 1, "method": method, "says": links}))
    return folder


class Parrot:
    def __init__(self, folder, asked):
        self.config, self.asked = json.loads((folder / "config.json").read_text()), asked

    def align(self, pairs, graph, scheme):
        self.asked.extend(pairs)
        links = tuple(SuggestedLink(Link.from_json(said), said.get("confidence", 0.9)) for said in self.config["says"])
        return [Suggestion(tuple(CHUNKS["chunks1"]), tuple(CHUNKS["chunks2"]), links, 0.5) for _ in pairs]

    def notes(self, graph):
        return []
