"""Pages' forms, filled in and sent as a browser does."""

from html.parser import HTMLParser
from urllib.parse import urlencode

from django.test import Client


class Forms(HTMLParser):
    """The fields of a page's first form that posts to each action."""

    def __init__(self, html):
        super().__init__()
        self.forms, self.fields, self.open = {}, {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.fields = {}
            if attributes.get("method") == "post":
                self.forms.setdefault(attributes.get("action", ""), self.fields)
        elif tag in ("select", "textarea"):
            self.open = tag, attributes.get("name")
        elif tag == "option" and "selected" in attributes:
            self.fields[self.open[1]] = attributes["value"]
        elif (
            tag == "input"
            and "name" in attributes
            and (attributes.get("type") != "checkbox" or "checked" in attributes)
        ):
            self.fields[attributes["name"]] = attributes.get("value", "on" if "checked" in attributes else "")

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.fields[self.open[1]] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


class Browser(Client):
    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True)
        if user:
            self.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def form(self, page, action="", **entries):
        """A function that sends the form of a page, which is a path or a response, with these entries."""
        page = self.get(page) if isinstance(page, str) else page
        fields = {**Forms(page.text).forms[action], **entries}
        body = urlencode({name: str(value).replace("\n", "\r\n") for name, value in fields.items()})
        path = action or page.request["PATH_INFO"]
        return lambda browser=self, **options: browser.post(path, body, "application/x-www-form-urlencoded", **options)

    def twin(self):
        """The same browser, as it is for a second click that is sent before the first is answered."""
        twin = Browser()
        twin.cookies.load({name: cookie.value for name, cookie in self.cookies.items()})
        return twin
