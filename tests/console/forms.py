"""Reading a page's forms as a browser would send them."""

from html.parser import HTMLParser


class Forms(HTMLParser):
    """The fields of each form on a page, by the path that it posts to."""

    def __init__(self, html):
        super().__init__()
        self.by_action, self.textarea = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.fields = self.by_action[attrs["action"].partition("?")[0]] = {}
        elif tag == "input" and "name" in attrs and "form" not in attrs:
            if "checked" in attrs or attrs.get("type") not in ("checkbox", "radio"):
                self.fields[attrs["name"]] = attrs.get("value", "")
        elif tag == "textarea":
            self.textarea = attrs["name"]

    def handle_data(self, data):
        if self.textarea:
            self.fields[self.textarea], self.textarea = data.removeprefix("\n"), None


def fields_of(page, action):
    return Forms(page.text).by_action[action]
