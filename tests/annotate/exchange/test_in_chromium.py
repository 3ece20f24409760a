import json

from playwright.sync_api import expect

from annotate.projects.models import Pair
from tests.annotate.team import link


def test_a_manager_chooses_columns_imports_downloads_and_undoes(chromium, live_server, project, manager, tmp_path):
    page = chromium.new_page()
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in manager.cookies.items()]
    )

    def upload(name, text):
        page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
        page.get_by_role("button", name="Upload and preview").click()

    page.goto(live_server.url + project.get_absolute_url())
    upload("odd.tsv", "Title\nold\tnew\tgenre\nA dog runs.\tIt moves.\tpets\nRain\tSun\t\nBad\t\tnone\n")
    for change in (
        lambda: page.get_by_label("Header").select_option("2"),
        lambda: page.get_by_label("Sentence 1").select_option("old"),
        lambda: page.get_by_label("Sentence 2").select_option("new"),
        lambda: page.get_by_label("Tokens", exact=True).select_option("given"),
    ):
        with page.expect_navigation():
            change()
    expect(page.get_by_role("heading", name="2 pairs")).to_be_visible()
    page.get_by_label("Skip the 1 bad row").check()
    page.get_by_label("genre").check()
    page.get_by_role("button", name="Import").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Added 2 pairs. 1 bad row was skipped.")
    pair = Pair.objects.get(key="1")
    assert (pair.tokens2, pair.project.shown_columns) == (["It", "moves."], ["genre"])

    upload("gold.jsonl", json.dumps({"tokens1": ["a"], "tokens2": ["b"], "links": [link([0], [0])]}))
    with page.expect_navigation():
        page.get_by_label("Take the links as finished gold").check()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Other exports").click()
    with page.expect_navigation():
        page.get_by_label("Format").select_option("jsonl")
    expect(page.get_by_role("status")).to_have_text("1 pair; 2 left out (2 not finished).")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_text())["id"] == "3"

    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Undo an import").click()
    page.get_by_role("link", name="Remove…").last.click()
    page.get_by_role("button", name="Remove the batch").dblclick()
    expect(page.get_by_role("status")).to_have_text("Removed 2 pairs.")
    assert Pair.objects.get().key == "3"
