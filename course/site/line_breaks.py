"""Keep a line from ending in the middle of "chapter 6", or between a formula and its comma."""

import re

from docutils import nodes
from sphinx.application import Sphinx

_PUNCTUATION = re.compile(r"[,.;:?)”]+")
_NUMBERED = re.compile(r"(chapter|equation|figure|definition) \(?[\dA.]+\)?", re.IGNORECASE)


def forbid_ugly_ones(_app: Sphinx, doctree: nodes.document, _docname: str) -> None:
    for link in doctree.findall(nodes.reference):
        if _NUMBERED.fullmatch(link.astext()):
            link["classes"].append("unbroken")
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if (
            isinstance(after, nodes.Text)
            and after.parent is formula.parent
            and (mark := _PUNCTUATION.match(after))
        ):
            formula.parent.replace(after, nodes.Text(after[mark.end() :]))
            both = nodes.inline("", "", formula.deepcopy(), nodes.Text(mark[0]))
            both["classes"].append("unbroken")
            formula.parent.replace(formula, both)
