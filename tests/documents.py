"""A page as the tests read it."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

PHONE = {"width": 390, "height": 800}


class Document(HTMLParser):
    """`tags` holds each start tag with its attributes, and `rows` the cells of each table row."""

    def __init__(self, response):
        super().__init__()
        self.response, self.status = response, response.status_code
        self.tags, self.rows, self._pieces, self._cell = [], [], [], None
        self.feed(response.text)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self._cell = []

    def handle_endtag(self, tag):
        if tag == "td":
            self.rows[-1].append("".join(self._cell).strip())
            self._cell = None

    def handle_data(self, data):
        self._pieces.append(data)
        if self._cell is not None:
            self._cell.append(data)

    def links(self, **wanted):
        return [
            each["href"]
            for tag, each in self.tags
            if tag == "a" and all(each.get(name) == value for name, value in wanted.items())
        ]

    def moves(self):
        """The address of each move in the picture, and the moves that it says win."""
        labelled = [each for tag, each in self.tags if tag == "a" and "aria-label" in each]
        labelled = [each for each in labelled if argument(each["href"], "move")]
        legal = {argument(each["href"], "move"): each["href"] for each in labelled}
        wins = [each for each in labelled if each["aria-label"].endswith("which wins")]
        return legal, {argument(each["href"], "move") for each in wins}


def argument(address, name):
    return dict(parse_qsl(urlsplit(address).query)).get(name)


def visit(client, address, **arguments):
    return Document(client.get(address, query_string=arguments or None, follow_redirects=True))


def follow(page, locator):
    """Click in a browser, and wait for the page that it leads to."""
    with page.expect_event("load"):
        locator.click()
