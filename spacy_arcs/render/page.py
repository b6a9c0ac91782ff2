"""An HTML file that needs nothing else, and the parts that every kind of page has."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from importlib.resources import files

from ..files import PathLike, writing
from ..treebank.sentence import FORM, Sentence

_CAPTION_COMMENT = re.compile(r"#\s*(rank|probability)\s*=\s*(.*)")
# An observer, because a notebook may load its outputs while they are hidden.
_FIT_FRAME = (
    "const root = this.contentDocument.documentElement;"
    "new this.contentWindow.ResizeObserver("
    "() => this.style.height = root.offsetHeight + 1 + 'px').observe(root)"
)


@dataclass(frozen=True)
class Page:
    """A page holds a picture as the text of one HTML file. A notebook displays it."""

    html: str = field(repr=False)

    def to_disk(self, path: PathLike) -> None:
        with writing(path) as file:
            file.write(self.html)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles, script and keys apart from the notebook's.
        return (
            f'<iframe title="spacy-arcs" srcdoc="{escape(self.html)}" onload="{escape(_FIT_FRAME)}"'
            ' style="width: 100%; height: 480px; max-height: 900px; border: 0"></iframe>'
        )


def document(title: str, body: Iterable[str], *, script_name: str = "") -> Iterator[str]:
    """Yield the parts of a file. The browser is told to fetch nothing and run no other script."""
    code = _asset("page.js") + (_asset(script_name) if script_name else "")
    digest = b64encode(sha256(code.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    yield (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{_asset('page.css')}</style>\n</head>\n<body>\n"
        '<label class="fit"><input type="checkbox"> Fit to window</label>\n'
    )
    parts = iter(body)
    yield next(parts, "<p>There is nothing to draw: the input has no sentences.</p>\n")
    yield from parts
    yield f"<script>{code}</script>\n</body>\n</html>\n"


def legend(meanings: dict[str, str]) -> str:
    """Draw a sample of each mark's line, with what it means."""
    items = (
        f'<li class="{mark}"><svg width="32" height="10">'
        f'<path class="displacy-arc" d="M0,5H32"/></svg> {meaning}</li>'
        for mark, meaning in meanings.items()
    )
    return f'<ul class="legend">{"".join(items)}</ul>\n'


def caption(text: str, facts: Iterable[str], direction: str) -> str:
    details = " · ".join(f"<bdi>{escape(fact)}</bdi>" for fact in facts)
    return (
        f'<figcaption dir="{direction}"><div class="facts"><bdi dir="ltr">{details}</bdi></div>'
        f"{escape(text)}</figcaption>"
    )


def sentence_caption(sentences: Sequence[Sentence], direction: str) -> str:
    """Give the sentences' text, under their IDs and any rank and probability."""
    texts, facts = [], []
    for sentence in sentences:
        metadata = sentence.metadata()
        texts.append(metadata.get("text") or " ".join(row[FORM] for row, _ in sentence.tokens()))
        if name := metadata.get("sent_id"):
            facts.append(f"sentence {name}")
        matches = map(_CAPTION_COMMENT.fullmatch, sentence.comments)
        facts += [f"{match[1]} {match[2]}" for match in matches if match]
    return caption(" ".join(texts), facts, direction)


def scroller(content: str, direction: str) -> str:
    """Wrap the content in a box that scrolls sideways, and opens at the first word."""
    return f'<div class="scroller" dir="{direction}">{content}</div>'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
