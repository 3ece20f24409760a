import json

from playwright.sync_api import expect

from annotate.projects.models import Pair
from tests.annotate.team import link


def test_a_manager_chooses_columns_imports_and_downloads(chromium, live_server, project, manager, tmp_path):
    page = chromium.new_page()
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in manager.cookies.items()]
    )

    def upload(name, text):
        page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
        page.get_by_role("button", name="Upload and preview").click()

    page.goto(live_server.url + project.get_absolute_url())
    upload("odd.tsv", "4.5\tA dog runs.\tIt moves.\n1.0\tRain\tSun\n")
    for change in (
        lambda: page.get_by_label("The first row is a pair").check(),
        lambda: page.get_by_label("Sentence 1").select_option("column 2"),
        lambda: page.get_by_label("Sentence 2").select_option("column 3"),
    ):
        with page.expect_navigation():
            change()
    expect(page.get_by_role("heading", name="2 pairs")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_have_text("Added 2 pairs.")
    assert Pair.objects.get(key="1").text2 == "It moves."

    upload("gold.jsonl", json.dumps({"tokens1": ["a"], "tokens2": ["b"], "links": [link([0], [0])]}))
    page.get_by_label("Take the links as finished gold").check()
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Other exports").click()
    with page.expect_navigation():
        page.get_by_label("Format").select_option("jsonl")
    expect(page.get_by_role("status")).to_have_text("1 pair; 2 left out (2 not finished).")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_text())["id"] == "3"
