from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from annotate.errors import Conflict, Refused
from annotate.exchange import imports, turns
from annotate.exchange.imports import import_files
from annotate.exchange.matching import Matcher
from annotate.exchange.options import Options
from annotate.exchange.spool import SLICE
from annotate.jobs.jobs import cancel
from annotate.jobs.models import Job
from annotate.jobs.runs import work
from annotate.learning.split import lesson
from annotate.projects.models import Pair, Project, joined
from annotate.review.gold import gold_of
from ists.scheme_files import SEMEVAL

WA = """<sentence id="7" status="">
// A dog runs
// It moves
<alignment>
1 2 <==> 1 // SPE1 // 4 //
</alignment>
</sentence>
"""


def keys(project):
    return list(project.pairs.order_by("position").values_list("key", flat=True))


@pytest.fixture
def wa(tmp_path):
    (tmp_path / "gold.wa").write_text(WA)
    return tmp_path / "gold.wa"


@pytest.fixture
def after_first_batch(monkeypatch):
    """Has something happen once, between an import's first and second transaction."""

    def after_first_batch(action):
        namesakes, calls = Matcher._namesakes, []

        def interrupted(*arguments):
            calls.append(None)
            if len(calls) == 2:
                action()
            return namesakes(*arguments)

        monkeypatch.setattr(Matcher, "_namesakes", interrupted)

    return after_first_batch


def test_the_command_creates_the_project_and_asks_for_suggestions(command, table):
    assert (
        command("import_pairs", "New", table(2))
        == "Added 2 pairs. The text was split into tokens. This is batch 1. New now has 2.\n"
    )
    pair = Project.objects.get(name="New").pairs.get(key="1")
    assert (pair.text1, pair.tokens1, pair.chunks1, pair.vacant) == ("A cat 0.", ["A", "cat", "0", "."], None, True)
    assert Job.objects.unfinished().get().title == "Suggest links"


def test_a_bad_file_adds_nothing_and_makes_no_project(command, table):
    path = table(SLICE + 1)
    path.write_text(path.read_text() + "\n,,b\n,a,")
    with pytest.raises(
        CommandError, match=rf"line {SLICE + 3}: Sentence 1 is empty.\ncat.csv, line {SLICE + 4}: Sentence 2"
    ):
        command("import_pairs", "New", path)
    assert not Project.objects.exists()


def test_the_command_says_how_to_choose_columns(command, tmp_path):
    (tmp_path / "a.tsv").write_text("one\ttwo\nthree\tfour\n")
    with pytest.raises(CommandError, match="--columns FIRST SECOND"):
        command("import_pairs", "New", tmp_path / "a.tsv")
    assert "Added 2 pairs" in command("import_pairs", "New", tmp_path / "a.tsv", "--columns", 1, 2, "--no-header")


def test_a_later_import_continues_the_numbering(project, table):
    for path in (table(2), table(1, "dog", first_id=10), table(2, "cow")):
        import_files(project=project, paths=[path])
    assert keys(project) == ["1", "2", "10", "11", "12"]


def test_the_same_pairs_add_nothing_under_another_name_and_encoding(project, table, tmp_path):
    import_files(project=project, paths=[table(3)])
    (tmp_path / "again.csv").write_bytes(table(3).read_text().encode("utf-16"))
    job = import_files(project=project, paths=[tmp_path / "again.csv"])
    assert job.message.startswith("Added 0 pairs. 3 were in the project already, and left unchanged. Read again.csv")
    assert (project.size, project.batches.count()) == (3, 1)


def test_a_file_with_ids_that_has_grown_adds_only_its_new_rows(project, table):
    import_files(project=project, paths=[table(2, first_id=1)])
    import_files(project=project, paths=[table(3, first_id=1)])
    assert keys(project) == ["1", "2", "3"]


def test_a_clashing_id_gives_way_and_is_remembered(project, table):
    import_files(project=project, paths=[table(2, first_id=1)])
    job = import_files(project=project, paths=[table(2, "dog", first_id=2)])
    assert (keys(project), job.result["renumbered"]) == (["1", "2", "4", "3"], 1)
    assert project.pairs.get(key="4").metadata == {"original_id": "2"}
    assert project.pairs.get(key="2").text2 == "The cat"


def test_gold_without_chunk_files_has_derived_chunks_and_is_not_served(project, wa, annotator):
    import_files(project=project, paths=[wa], options=Options(gold=True))
    gold = gold_of(project).get()
    assert (gold.origin, gold.derived_chunks, gold.chunks1, gold.pair.chunks1) == ("imported", True, [0, 2], None)
    assert (annotator.next(), gold.pair.link_types) == (None, joined(["SPE1"]))


def test_links_are_gold_only_when_asked_and_the_user_is_told(project, wa):
    assert "links were not taken" in import_files(project=project, paths=[wa]).message
    assert not gold_of(project).exists()


def test_gold_needs_links(project, table):
    with pytest.raises(Refused, match="Gold needs links"):
        import_files(project=project, paths=[table(1)], options=Options(gold=True))


def test_annotators_save_during_an_import_and_see_none_of_it(
    transactional_db, project, pairs, annotator, table, after_first_batch
):
    seen = []

    def annotate():
        for _ in pairs:
            annotator.submit()
        seen.extend([annotator.next(), Pair.objects.count()])
        connection.close()

    with ThreadPoolExecutor(1) as other_connection:
        after_first_batch(lambda: other_connection.submit(annotate).result(timeout=20))
        import_files(project=project, paths=[table(SLICE + 1)])
    assert seen == [None, 3 + SLICE]
    assert (project.size, gold_of(project).count()) == (4 + SLICE, 3)


def test_an_import_that_breaks_or_is_cancelled_leaves_nothing(project, table, after_first_batch):
    after_first_batch(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        import_files(project=project, paths=[table(SLICE + 1)])
    assert (Pair.objects.count(), Job.objects.get().state) == (0, "failed")
    after_first_batch(lambda: cancel(job=Job.objects.get(state="running")))
    with pytest.raises(Refused, match="cancelled"):
        import_files(project=project, paths=[table(SLICE + 1)])
    assert not Pair.objects.exists()


def test_a_second_import_does_not_run_beside_the_first(project, table, after_first_batch, monkeypatch):
    monkeypatch.setattr(turns, "SECONDS_TO_WAIT", 0.1)

    def second():
        with pytest.raises(Conflict, match="Another import"):
            import_files(project=project, paths=[table(1, "dog")])

    after_first_batch(second)
    assert import_files(project=project, paths=[table(SLICE + 1)]).result["added"] == project.size == SLICE + 1


def test_an_import_that_fell_silent_is_taken_over_and_can_do_no_harm(project, table, after_first_batch):
    def take_over():
        Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
        import_files(project=project, paths=[table(2, "dog")])

    after_first_batch(take_over)
    with pytest.raises(Refused):
        import_files(project=project, paths=[table(SLICE + 1)])
    assert list(Pair.objects.order_by("position").values_list("key", "text2")) == [("1", "The dog"), ("2", "The dog")]


def test_a_worker_that_inherits_a_killed_command_says_what_happened(project):
    job = turns.claim_turn(imports.run_import, project, "Import a.csv", None, {}).job
    Job.objects.update(state="queued")
    work("imports")
    job.refresh_from_db()
    assert (job.state, "interrupted" in job.error) == ("failed", True)


@pytest.mark.parametrize("spoil", ["nothing", "the chunk files' spaces", "the status"])
def test_derived_chunks_never_come_back_as_a_persons(project, wa, tmp_path, spoil):
    """Either mark is enough, since an editor or another tool may drop one."""
    call_command("import_pairs", "First", wa, "--gold")
    call_command("export_gold", "First", "-o", tmp_path / "out")
    for path in (tmp_path / "out").iterdir():
        if spoil == "the status":
            path.write_text(path.read_text().replace("derived-chunks", ""))
        elif spoil != "nothing":
            path.write_text("".join(f"{line.rstrip()}\n" for line in path.read_text().splitlines()))
    call_command("import_pairs", project.name, *(tmp_path / "out").iterdir(), "--gold")
    project.refresh_from_db()
    gold = gold_of(project).first()
    assert (gold.derived_chunks, gold.chunks1, gold.pair.chunks1, lesson(gold, SEMEVAL).chunks1) == (
        True,
        [0, 2],
        None,
        None,
    )
