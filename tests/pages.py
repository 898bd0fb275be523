"""Lets tests search a page's HTML, wherever its template happens to break lines."""

import re

from django.test import Client

_BLOCKS = "h[1-3]|p|div|section|form|ul|li|dl|dt|dd|table|thead|tbody|tr|th|td|caption|summary|option"


def unwrapped(html):
    """Joins the lines of some HTML: with nothing beside a block's tag, and with one space elsewhere."""
    joined = re.sub(r"\s*\n\s*", " ", html)
    return re.sub(rf" ?(</?(?:{_BLOCKS})\b[^>]*>) ?", r"\1", joined)


class PageClient(Client):
    """Django's test client, with each page's `text` unwrapped. Its `content` stays as it was sent."""

    def request(self, **request):
        response = super().request(**request)
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            response.text = unwrapped(response.text)
        return response
