"""A whole team in Chromium, on `./run start` with its workers and the shipped model."""

from playwright.sync_api import expect

#: Each pair begins with a link that no model misses, and the keys below work on that link.
CHUNKS = {
    "harbour.sent1.chunk.txt": [
        "[ The ferry ] [ leaves ] [ at dawn ]",
        "[ A heron ] [ stands ] [ in the shallows ]",
        "[ Two sailors ] [ mend ] [ a net ]",
    ],
    "harbour.sent2.chunk.txt": [
        "[ The ferry ] [ departs ] [ at daybreak ]",
        "[ A heron ] [ waits ] [ in the water ]",
        "[ Two sailors ] [ repair ] [ a sail ]",
    ],
}


def first_label(links):
    [link] = [link for link in links if 0 in link.source]
    return link.type, link.score


def test_a_team_goes_from_invitation_to_export(server, browse, tmp_path):
    admin = browse("/").fill({"Username": server.username, "Password": server.password}).push("Sign in")
    admin.page.goto("/projects/new/")
    admin.fill({"Name": "Harbour", "Blind pairs": "0", "Overlap": "100"}).push("Create project")
    manager = browse(admin.invite("manager")).join("manager", "Harbour")

    files = [
        {"name": name, "mimeType": "text/plain", "buffer": "\n".join(lines).encode()} for name, lines in CHUNKS.items()
    ]
    manager.page.get_by_label("Files").set_input_files(files)
    manager.push("Upload and preview").says("3 pairs").push("Import")
    invitation = manager.invite("annotator")
    first = browse(invitation).join("annotator-1", "Harbour")
    assert first.page.request.get(invitation).status == 404
    second = browse(manager.invite("annotator")).join("annotator-2", "Harbour")
    adjudicator = browse(manager.invite("adjudicator")).join("adjudicator", "Harbour")

    # Both accept pair 1. They give pair 2's first link SIMI 3 and REL 2, and pair 3's EQUI and nothing.
    first.annotate({"1": "", "2": "q b 3", "3": "q z"})
    second.annotate({"1": "", "2": "q n 2", "3": "q Backspace"})
    assert list(manager.export(tmp_path / "disputed")) == ["1"]

    manager.follow("Manage").follow("1 link: REL and SIMI, assisted").says("1 of 3 pairs")
    manager.page.get_by_role("link", name="A heron").click()
    manager.on_pair("2").says("annotator-1").says("annotator-2")
    assert first.page.request.get(manager.page.url).status == 403

    adjudicator.follow("Review").on_pair("2").press("7 Enter").on_pair("3").press("6 Enter")
    adjudicator.says("No pair is in dispute")
    for annotator, key in ((first, "2"), (second, "3")):
        annotator.page.get_by_label("Pages of this tab").get_by_role("link", name="My work").click()
        expect(annotator.follow("Differs from gold")("tbody th")).to_have_text([f"Pair {key}"])

    # A spot check sends pair 1 back, and it leaves the gold until its annotator has submitted it again.
    manager.follow("Review").follow("Pairs").fill({"Search": "ferry"}).push("Filter").says("1 of 3 pairs")
    manager.page.get_by_role("link", name="The ferry").click()
    manager.on_pair("1")(".version").filter(has_text="annotator-1").get_by_role("button", name="Send back").click()
    manager.fill({"Your comment": "Look at the verbs again."})("#comment-send").click()
    manager.says("still being annotated")
    assert list(manager.export(tmp_path / "reopened")) == ["2", "3"]
    first.annotate({"1": ""})

    gold = manager.export(tmp_path / "final")
    assert {key: first_label(links) for key, links in gold.items()} == {
        "1": ("EQUI", 5),
        "2": ("REL", 2),
        "3": ("EQUI", 5),
    }
