from playwright.sync_api import expect

from ists.scheme_files import SEMEVAL


def test_a_manager_renames_merges_and_separates_beside_the_example(browser, project, pairs, annotator, manager):
    annotator.submit()
    tab = browser(manager).visit(f"/projects/{project.pk}/scheme/")
    page = tab.page

    def saved():
        page.get_by_role("button", name="Save the scheme").click()
        tab.says("Saved.")
        return [link["type"] for link in manager.exported()[0]["links"][:2]]

    page.get_by_label("Name of label 1").fill("OPPO")
    tab.says('The name "OPPO" is taken')
    page.get_by_label("Name of label 1").fill("same")
    expect(tab("#board")).to_contain_text("same 5")
    expect(tab(".label-row").first.get_by_role("button", name="Delete")).to_be_disabled()
    tab("#label-4-more").click()
    page.get_by_label("Merge into").select_option("SPE1")
    assert saved() == ["SPE1", "same"]
    page.get_by_role("button", name="Separate").click()
    assert saved() == ["SPE2", "same"]
    tab("#preset").select_option("semeval")
    assert saved() == ["SPE2", "EQUI"]
    project.refresh_from_db()
    assert project.scheme.rules == SEMEVAL.rules


def test_an_uploaded_file_fills_the_form_or_says_what_is_wrong(browser, project, manager):
    tab = browser(manager).visit(f"/projects/{project.pk}/scheme/")

    def upload(text):
        tab("#file").set_input_files({"name": "own.toml", "mimeType": "text/plain", "buffer": text})

    upload(b'[[labels]]\nname = "loan"\nkey = "Q"')
    tab.says('own.toml, line 1: "loan" cannot have the key "Q"')
    upload(b'links = "words"\n[[labels]]\nname = "loan"')
    expect(tab("#board")).to_contain_text("amanecer")
    tab.page.get_by_role("button", name="Save the scheme").click()
    tab.says("Saved.")
    project.refresh_from_db()
    assert (list(project.scheme.offered), project.aligner) == (["loan"], "multilingual")
