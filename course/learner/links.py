"""Make links that were written for the website work in JupyterLab."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

# Code and mathematics are matched first, so that `f[i](x)` in them is left alone.
LINK = re.compile(
    r"```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$"
    r"|!?\[(?P<text>[^\[\]]*)\]"
    r'\((?P<target>(?:[^()\s]|\([^()\s]*\))+)(?: "[^"]*")?\)',
    re.DOTALL,
)
HEADING = re.compile(r"^#{1,6} +(.+?) *$", re.MULTILINE)
LANDING_PAGE = "intro.md"


def _anchors(markdown: str) -> dict[str, str]:
    """JupyterLab's anchor for each heading, by the website's. Only the first keeps capitals."""
    titles = [re.sub(r"[`*]", "", title).replace(" ", "-") for title in HEADING.findall(markdown)]
    return {re.sub(r"[^\w-]", "", title.lower()): title for title in titles}


class Links:
    """Rewrites links among `pages`, which maps each copied file to its Markdown."""

    def __init__(self, pages: Mapping[str, str], home: str) -> None:
        self.anchors = {name: _anchors(markdown) for name, markdown in pages.items()}
        self.home = home

    def rewrite(self, page: str, markdown: str) -> str:
        """Adapt anchors, and leave only the words of a link to something that is not copied."""
        return LINK.sub(lambda link: self._rewrite(page, link), markdown)

    def _rewrite(self, page: str, link: re.Match[str]) -> str:
        if not link["target"] or urlsplit(link["target"]).scheme:
            return link[0]
        path, _, anchor = link["target"].partition("#")
        folder = posixpath.dirname(page)
        target = posixpath.normpath(posixpath.join(folder, unquote(path))) if path else page
        if target == LANDING_PAGE:
            return f"[{link['text']}]({path.removesuffix(LANDING_PAGE)}{self.home})"
        if target not in self.anchors:
            return link["text"]
        if anchor not in self.anchors[target]:
            return link[0]
        # Not percent-encoded, which the Markdown preview would not undo.
        return f"[{link['text']}]({path}#{self.anchors[target][anchor]})"
