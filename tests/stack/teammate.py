"""A person in Chromium, on a running server."""

import zipfile

from ists.reading import read_pairs
from tests.annotate.editor.driving import Tab
from tests.annotate.team import PASSWORD


class Teammate(Tab):
    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()
        return self

    def push(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self

    def fill(self, fields):
        for label, value in fields.items():
            self.page.get_by_label(label).first.fill(value)
        return self

    def invite(self, role):
        self.follow("Manage").follow("People")("#id_role").select_option(role)
        self.push("Make an invitation link")
        return self("#secret").input_value()

    def join(self, username, project):
        for name, value in {"username": username, "password1": PASSWORD, "password2": PASSWORD}.items():
            self(f"[name={name}]").fill(value)
        return self.push("Join").says(project)

    def annotate(self, keys_by_pair):
        self.page.get_by_label("Project").get_by_role("link", name="Annotate").click()
        self("#editor[data-pair]:not([data-pair=''])").wait_for(timeout=300_000)  # The worker loads the model first.
        for key, keys in keys_by_pair.items():
            self.on_pair(key).press(f"{keys} Enter")
        return self.says("No pairs are left for you").saved()

    def export(self, folder):
        """Each exported pair's links, by its id."""
        self.follow("Overview")
        with self.page.expect_download() as download:
            self.follow("Download zip")
        with zipfile.ZipFile(download.value.path()) as archive:
            archive.extractall(folder)
        return {pair.id: pair.links for pair in read_pairs(sorted(folder.iterdir()))}
