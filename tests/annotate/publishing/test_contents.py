import json
import os
import subprocess
import sys
from html import escape

import pytest
import yaml
from markdown_it import MarkdownIt

from annotate.projects.models import scheme_as_text
from annotate.suggestions.models import Suggestion
from ists.reading import ReadAs, read_pairs
from ists.scheme_files import parse_scheme, preset
from tests.annotate.publishing.releasing import add_gold, apart, make_gold
from tests.annotate.team import DOG, PARK, RUNS, add_pairs, configure, link

#: In a process of its own, since `datasets` reads its settings when it is imported.
LOAD = """
import json, sys
from datasets import load_dataset
configs = {"gold": load_dataset(sys.argv[1]), "annotations": load_dataset(sys.argv[1], "annotations")}
print(json.dumps({f"{name}/{split}": rows.to_list() for name in configs for split, rows in configs[name].items()}))
"""


def test_hugging_face_datasets_loads_every_record_as_it_was_written(project, annotator, release, tmp_path):
    add_pairs(project, 1)
    annotator.submit()
    configure(project, shown_columns=["genre", "no: 1"])
    pairs = add_gold(project, [(" 🙂 The  dog's\u00ad\u2028bowl.", "Its\u00a0dish"), *apart(8)])
    project.pairs.update(metadata={"genre": "news", "no: 1": 3})
    held_out = next(key for key, split in release().splits().items() if split == "test")
    pair = next(each for each in pairs if each.key == held_out)
    pair.golds.all().delete()
    make_gold(pair, [link([0, 2], [1], "SIMI", 2.5, ["POL"])])  # What train has none of.
    made = release()

    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
    arguments = [sys.executable, "-c", LOAD, made.unpack(tmp_path)]
    loaded = subprocess.run(arguments, env=os.environ | offline, capture_output=True, text=True)
    assert loaded.returncode == 0, loaded.stderr
    written = {name.removesuffix(".jsonl").removesuffix("/person-1"): name for name in made.files if ".jsonl" in name}
    assert len(written) == 4
    assert json.loads(loaded.stdout) == {config: made.records(name) for config, name in written.items()}


def test_offsets_point_into_the_text_as_typed(project, release):
    add_gold(project, [(" 🙂 Turn  the dog's lamp off.", "Dim\nit")], [link([1, 6], [0]), link([2, 3, 4, 5], [1])])
    [record] = release().records("gold/train.jsonl")
    text = record["sentence1"]
    assert [text[start:end] for start, end in record["offsets1"]] == record["tokens1"]
    sides = [[text[start:end] for start, end in each["source_spans"]] for each in record["links"]]
    assert (sides, record["links"][1]["target_spans"]) == ([["Turn", "off"], ["the dog's lamp"]], [[4, 6]])


def test_a_text_that_differs_from_its_tokens_stops_the_release_and_is_named(project, release):
    add_gold(project, apart(2))
    project.pairs.filter(key="2").update(text1="Something else")
    assert release.run()["problem"].startswith("Pair 2 has no offsets.")


@pytest.mark.parametrize(
    ("name", "label", "score", "folder"),
    [("semeval", "SIMI", 3, "semeval"), ("words", "possible", None, "pharaoh"), ("edits", "style", None, None)],
)
def test_each_split_reads_back_in_the_formats_of_its_scheme(project, release, tmp_path, name, label, score, folder):
    configure(project, scheme_text=scheme_as_text(scheme := preset(name)))
    add_gold(project, apart(10), [link([0], [0], label, score)])
    made = release()
    root, read_as = made.unpack(tmp_path), ReadAs(scheme, project.languages, "gold")
    assert {path.name for path in root.iterdir()} == {"README.md", "scheme.toml", "gold", "links", folder} - {None}
    assert parse_scheme(made.files["scheme.toml"], "scheme.toml") == scheme
    assert "| 8 | 1 | 1 | 10 |" in next(line for line in made.card.splitlines() if line.startswith(f"| {label} |"))
    for split, count in made.said["splits"].items():
        sets = [[root / f"gold/{split}.jsonl"], *([sorted(root.glob(f"{folder}/{split}.*"))] if folder else [])]
        read = [[(pair.tokens1, pair.links) for pair in read_pairs(paths, read_as=read_as)] for paths in sets]
        assert (len(read[0]), read[0][0][1][0].type, read[-1]) == (count, label, read[0])


def test_the_card_is_filled_in_from_the_project(project, annotator, teammate, manager, release):
    first, _, third = add_pairs(project, 3)
    Suggestion.objects.filter(pair=third).update(model="rival")
    configure(project, overlap_percent=100, language2="es")
    annotator.submit([DOG, RUNS]), teammate.submit([DOG, RUNS, PARK])
    manager.adjudicate(first, [DOG])
    configure(project, overlap_percent=0, blind_percent=100)
    annotator.submit([RUNS])
    configure(project, blind_percent=0)
    annotator.submit([DOG, RUNS])
    add_gold(project, apart(1))
    card = release(licence="cc-by-sa-4.0", description="For *parks*.", terms="Credit the rangers.", dev=0, test=0).card
    header = yaml.safe_load(card.split("---\n")[1])
    assert (header["license"], header["language"]) == ("cc-by-sa-4.0", ["en", "es"])
    [agreed] = [each for each in manager.dashboard()["agreement"] if each["pairs"]]
    for said in (
        "4 sentence pairs in English and Spanish",
        "> For *parks*.",
        "under CC BY-SA 4.0.\n\n> Credit the rangers.",
        f"| 1 | pairs.csv | pairs.csv | {project.batches.first().created:%Y-%m-%d} | 3 |\n| 2 |",
        "| 5 | 3 | 0 | 0 | 3 |\n| OPPO",
        "(sole) | 2 | 50.0% |",
        "(adjudicated) | 1 | 25.0% |",
        "| person-1 | 3 |\n| person-2 | 1 |",
        "(assisted) | 2 | 50.0% |",
        "| default | 1 | 25.0% | 80.0% |\n| rival | 1 | 25.0% | 100.0% |",
        f"| Assisted | 1 | {agreed['f1']['ali']:.3f} |",
        "Read both sentences to the end.",
    ):
        assert said in card


@pytest.mark.parametrize(
    "guidelines", ["<script>alert(1)</script> ```", "![](//x.test/a.png)", "[a]: chunk", "```\nopen"]
)
def test_peoples_text_stays_text_in_the_card(project, release, guidelines):
    add_gold(project, apart(1))
    project.batches.update(name=(name := "a|b <img src=x> *c* [d](e)\n# f_"))
    configure(project, guidelines=guidelines)
    html = MarkdownIt("commonmark").enable("table").render(release(description=guidelines).card.partition("\n---\n")[2])
    assert f"<td>{escape(' '.join(name.split()))}</td>" in html
    assert ("<script" in html, "<img" in html, html.count("<h2>")) == (False, False, 9)
    assert html.count(escape(guidelines.rpartition("\n")[2]) + "\n</code>") == 2
