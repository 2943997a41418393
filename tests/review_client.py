"""Using the review page over HTTP as a person would: by its links and its forms."""

import httpx
from bs4 import BeautifulSoup


class Screen:
    def __init__(self, reply):
        self.reply, self.status = reply, reply.status_code
        self.page = BeautifulSoup(reply.text, "html.parser")
        self.text = " ".join(self.page.get_text().split())

    @classmethod
    def at(cls, url):
        return cls(httpx.get(url, timeout=60))

    def follow(self, label):
        return Screen.at(self.reply.url.join(self._find("a", label)["href"]))

    def press(self, label, file=None, headers=None, **typed):
        button = self._find("button", label)
        form, pressed = button.find_parent("form"), [button] * button.has_attr("name")
        inputs = [
            i for i in form.select("input") if i.get("type") != "checkbox" or i.has_attr("checked")
        ]
        fields = {i["name"]: i.get("value", "on" * i.has_attr("checked")) for i in inputs + pressed}
        for menu in form.select("select"):
            fields[menu["name"]] = (menu.select_one("[selected]") or menu.option)["value"]
        url, fields = self.reply.url.join(form["action"]), fields | typed
        if form.get("method") != "post":
            return Screen.at(url.copy_with(params=fields))
        headers = {"Origin": f"http://{url.netloc.decode()}"} if headers is None else headers
        sent = {"data": fields, "files": file and {"file": file}, "headers": headers}
        return Screen(httpx.post(url, **sent, follow_redirects=True, timeout=60))

    def rows(self):
        return [
            " ".join(row.get_text().split())
            for row in self.page.select(":not(details) > .rows > li")
        ]

    def _find(self, element, label):
        found = (
            e for e in self.page.select(element) if label in (e.get("aria-label"), e.text.strip())
        )
        first = next(found, None)
        assert first, f"no {element} named {label} in: {self.text}"
        return first
