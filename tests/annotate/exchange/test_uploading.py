import gzip

import pytest
from django.core.management import CommandError
from django.utils.html import strip_tags

from annotate.exchange import uploads
from annotate.exchange.models import Upload
from annotate.exchange.spool import SLICE
from annotate.jobs.runs import work

CSV = "premise,hypothesis,genre\n<b>A dog</b>,It barks.,pets\n"
ODD = "old,new\nOne,Two\n"


def stored(storage):
    return [path for path in storage.rglob("*") if path.is_file()]


def test_one_request_imports_and_keeps_no_file(send, project, storage):
    response = send("import", {"a.csv": CSV})
    assert (response.status_code, response.json()["result"]["added"]) == (201, 1)
    project.refresh_from_db()
    assert project.pairs.get().metadata == {"genre": "pets"}
    assert not stored(storage)


def test_the_api_lists_each_problem_under_the_users_file_name(send, storage):
    response = send("import", {"mine.csv": CSV + "alone\n"})
    assert response.status_code == 400
    assert response.json()["problems"] == [{"file": "mine.csv", "line": 3, "cause": "Sentence 2 is empty."}]
    assert not stored(storage)


def test_a_preview_adds_nothing_and_asks_for_unknown_columns(send, manager, project):
    preview = send("uploads", {"a.csv": ODD}).json()
    assert (preview["needs_columns"], preview["table"]["names"]) == (True, ["old", "new"])
    url, columns = f"/api/projects/{project.pk}/uploads/{preview['id']}/", {"sentence1": "new", "sentence2": "old"}
    assert manager.get(url, columns).json()["pairs"][0]["sentence1"] == ["Two"]
    project.refresh_from_db()
    assert project.size == 0
    assert manager.post(url + "import/", columns).status_code == 201
    assert manager.post(url + "import/", columns).status_code == 404


def test_the_page_shows_markup_as_text_and_then_imports(send, manager):
    url = send("uploads", {"<i>.csv": CSV}, prefix="").url
    page = manager.get(url).text
    assert "&lt;b&gt;A" in page
    assert "<b>" not in page
    assert "<i>" not in page
    assert "Added 1 pair." in manager.post(url, format="multipart", follow=True).text


@pytest.mark.parametrize(("text", "state", "size"), [(CSV, "done", 1), (CSV + "alone", "failed", 0)])
def test_a_large_upload_goes_to_a_worker_through_any_storage(
    send, manager, project, monkeypatch, settings, text, state, size
):
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    monkeypatch.setattr(uploads, "QUICK_BYTES", 0)
    response = send("import", {"a.csv": text})
    assert response.status_code == 202
    assert send("import", {"b.csv": CSV}).status_code == 409
    work("imports")
    job = manager.get(f"/api/jobs/{response.json()['id']}/").json()
    project.refresh_from_db()
    assert (job["state"], project.size, "a.csv, line 3" in job["problem"]) == (state, size, not size)


@pytest.mark.parametrize("url", ["/api/projects/{}/import/", "/api/projects/{}/uploads/", "/projects/{}/uploads/"])
def test_an_upload_past_the_limit_is_refused_before_its_body_is_read(manager, project, url):
    manager.handler.enforce_csrf_checks = True
    manager.cookies["csrftoken"] = "x" * 32
    # The body is far shorter than announced, so reading it would fail the request.
    length = str(uploads.MAX_BYTES + 1)
    response = manager.post(url.format(project.pk), {"a": "b"}, format="multipart", CONTENT_LENGTH=length)
    assert (response.status_code, "at most 200 MB" in response.text) == (413, True)


def test_the_upload_form_still_needs_its_csrf_token(send, manager):
    manager.handler.enforce_csrf_checks = True
    assert send("uploads", {"a.csv": CSV}, prefix="").status_code == 403


def test_uploads_that_are_never_imported_do_not_pile_up(send, storage):
    for _ in range(uploads.MAX_WAITING + 2):
        send("uploads", {"a.csv": CSV})
    assert Upload.objects.count() == len(stored(storage)) == uploads.MAX_WAITING


def test_a_discarded_upload_is_gone(send, manager, storage):
    manager.post(send("uploads", {"a.csv": CSV}, prefix="").url + "discard/")
    assert not stored(storage)


def test_an_upload_is_reached_only_through_its_own_project(send, project, administrator):
    other = administrator.post("/api/projects/", {"name": "Other"}).json()["id"]
    upload = send("uploads", {"a.csv": CSV}).json()["id"]
    assert administrator.get(f"/api/projects/{project.pk}/uploads/{upload}/").status_code == 200
    assert administrator.get(f"/api/projects/{other}/uploads/{upload}/").status_code == 404


def test_the_preview_shows_given_chunks(send, manager):
    url = send("uploads", {"1.txt": "[ A dog ] [ runs ]", "2.txt": "[ It ] [ moves ]"}, prefix="").url
    assert "[ A dog ] [ runs ]" in strip_tags(manager.get(url).text).replace("&nbsp;", " ")


def test_bad_rows_are_refused_with_an_offer_and_listed_when_skipped(send, command, tmp_path):
    (tmp_path / "a.csv").write_text(text := CSV + "alone\n")
    assert send("import", {"a.csv": text}).json()["needs"] == "skip_bad"
    preview = send("uploads", {"a.csv": text}).json()
    assert (preview["refused"], preview["counts"]["added"], preview["counts"]["bad"]) == (False, 1, 1)
    assert send("import", {"a.csv": text}, skip_bad=True).json()["result"]["skipped"] == [
        "a.csv, line 3: Sentence 2 is empty."
    ]
    with pytest.raises(CommandError, match="--skip-bad"):
        command("import_pairs", "New", tmp_path / "a.csv")
    assert "Skipped a.csv, line 3: Sentence 2" in command("import_pairs", "New", tmp_path / "a.csv", "--skip-bad")


def test_the_preview_names_the_encoding_and_can_change_it(send, manager, project):
    preview = send(
        "uploads", {"a.csv": "s1;s2\nМост закрывают на ночь.;Ночью нельзя проехать.\n".encode("cp1251")}
    ).json()
    assert (preview["choices"][0], preview["pairs"][0]["sentence1"][0]) == ("Read a.csv as Windows-1251.", "Мост")
    url = f"/api/projects/{project.pk}/uploads/{preview['id']}/"
    assert manager.get(url, {"encoding": "KOI8-R"}).json()["pairs"][0]["sentence1"][0] == "лНЯР"
    assert manager.get(url, {"encoding": "utf-8"}).json()["problems"][0]["line"] == 2
    assert manager.get(url, {"encoding": "rot13"}).status_code == 400


def test_a_worker_counts_a_small_archive_of_many_pairs(send, manager, project, table, monkeypatch):
    monkeypatch.setattr(uploads, "QUICK_PAIRS", 10)
    preview = send("uploads", {"a.csv.gz": gzip.compress(table(SLICE).read_bytes())}).json()
    assert (preview["counts"], preview["job"]["state"], len(preview["pairs"])) == (None, "queued", 5)
    work("imports")
    url = f"/api/projects/{project.pk}/uploads/{preview['id']}/"
    assert manager.get(url).json()["counts"]["added"] == SLICE
    assert manager.post(url + "import/").status_code == 202


def test_only_chosen_columns_can_be_filtered_on(send, manager, project):
    send("import", {"a.csv": "s1,s2,Genre,score\na,b,News,5\nc,d,sport,5\n"}, show="genre")
    url = f"/api/projects/{project.pk}/pairs/"
    assert [pair["key"] for pair in manager.get(url, {"column": "Genre", "value": "news"}).json()["results"]] == ["1"]
    assert manager.get(url, {"column": "score", "value": "5"}).status_code == 400
    assert manager.patch(f"/api/projects/{project.pk}/", {"shown_columns": ["score"]}).status_code == 200
    assert manager.get(url, {"column": "score", "value": "5"}).json()["count"] == 2


def test_an_exported_zip_comes_back_as_the_gold_that_it_was(send, manager, project, pairs, annotator, command):
    annotator.submit()
    gold, exported = manager.exported(), b"".join(manager.get(f"/api/projects/{project.pk}/export/").streaming_content)
    assert send("import", {"Parks.zip": exported}, gold=True).json()["result"]["already_there"] == 1
    command("remove_batch", "Parks", 1, "--with-work")
    assert send("import", {"Parks.zip": exported}, gold=True).json()["result"]["gold"] == 1
    assert [(each["tokens1"], each["chunks2"], each["links"]) for each in manager.exported()] == [
        (each["tokens1"], each["chunks2"], each["links"]) for each in gold
    ]
