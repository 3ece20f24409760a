"""The papers' aligners as they ship. The other tests here use the default one."""

import pytest

from ists.reading import read_pairs
from tests.stack.main_job import do_main_job

pytestmark = pytest.mark.parametrize("aligner", ["pointer", "imatch"])


def test_a_project_gets_suggestions_from_the_aligner_that_it_chose(server, aligner):
    do_main_job(server.client(), aligner, aligner=aligner)
    authors = f"print(*set(Pair.objects.filter(project__name={aligner!r}).values_list('suggested_by', flat=True)))"
    assert server.python(authors).startswith(aligner)


def test_align_writes_typed_links(server, aligner, tmp_path):
    files = [tmp_path / "sent1.chunk.txt", tmp_path / "sent2.chunk.txt"]
    files[0].write_text("[ A brown dog ] [ runs ]\n")
    files[1].write_text("[ A dog ] [ runs ]\n")
    server.run("align", *files, "-o", tmp_path / "out.wa", "--model", aligner)
    (pair,) = read_pairs([tmp_path / "out.wa"])
    assert {(link.source, link.target, link.type) for link in pair.links} == {
        ((0, 1, 2), (0, 1), "SPE1"),
        ((3,), (2,), "EQUI"),
    }
