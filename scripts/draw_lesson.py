"""Draw the pictures of the manual's page on transition-based parsing.

python scripts/draw_lesson.py

The trees are those of `spacy_arcs.draw`, and the steps those of `spacy_arcs.trace`. A page of steps
needs a script to run, which an image cannot have, so here the steps are laid side by side.
"""

import re
from pathlib import Path
from xml.etree import ElementTree

from spacy.tokens import Doc
from spacy.vocab import Vocab

import spacy_arcs

FOLDER = Path(__file__).parent.parent / "docs" / "images"
SYSTEMS = ["arc-standard", "arc-hybrid", "arc-eager"]

# In pixels.
MARGIN = 16
CAPTION_HEIGHT = 62
PANEL_WIDTH = 330

# The paper is opaque, so that the picture is legible on a light page and on a dark one.
STYLE = """
svg { font: 16px Arial, sans-serif; }
.paper { fill: #fff; stroke: #aab3bd; }
.displacy { color: #1f2933; fill: currentColor; text-anchor: middle; }
.displacy-tag { fill: #66717e; font-size: 11px; }
.displacy-label { font-size: 12px; paint-order: stroke; stroke: #fff; stroke-width: 3px; }
.displacy-arc { fill: none; stroke: currentColor; stroke-width: 1.3px; }
.new { color: #0065a3; font-weight: bold; }
.new .displacy-arc { stroke-width: 3px; }
.state { fill: #1f2933; font-size: 14px; }
.action { fill: #0065a3; font-size: 14px; font-weight: bold; }
"""


def plain_sentence():
    return Doc(
        Vocab(),
        words=["Cats", "chase", "small", "mice"],
        pos=["NOUN", "VERB", "ADJ", "NOUN"],
        heads=[1, 1, 3, 1],
        deps=["nsubj", "ROOT", "amod", "obj"],
    )


def crossing_sentence():
    return Doc(
        Vocab(),
        words=["Cats", "caught", "mice", "today", "that", "squeaked"],
        pos=["NOUN", "VERB", "NOUN", "NOUN", "PRON", "VERB"],
        heads=[1, 1, 1, 1, 5, 2],
        deps=["nsubj", "ROOT", "obj", "obl", "nsubj", "acl:relcl"],
    )


def tree_of(subject):
    """Take the tree out of the page that the product draws for a Doc or a trace."""
    html = spacy_arcs.draw(subject).html
    return ElementTree.fromstring(re.search(r'<svg class="displacy".*?</svg>', html, re.DOTALL)[0])


def placed(tree, x, y):
    tree.set("x", str(x))
    tree.set("y", str(y))
    return ElementTree.tostring(tree, encoding="unicode")


def on_paper(parts, width, height):
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
    paper = f'<rect class="paper" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}"/>'
    return "\n".join([opening, f"<style>{STYLE}</style>", paper, *parts, "</svg>\n"])


def draw_tree(doc):
    tree = tree_of(doc)
    width = int(tree.get("width")) + 2 * MARGIN
    height = int(tree.get("height")) + 2 * MARGIN
    return on_paper([placed(tree, MARGIN, MARGIN)], width, height)


def tree_after(trace, n_steps):
    """Draw the arcs that the first steps build, and mark that of the last of them."""
    built = [step.arc.dependent for step in trace.steps[:n_steps] if step.arc]
    tree = tree_of(trace)
    for arrow in tree.findall("g[@data-word]"):
        word = int(arrow.get("data-word"))
        if word not in built:
            tree.remove(arrow)
        elif word == built[-1]:
            arrow.set("class", "displacy-arrow new")
    return tree


def draw_steps(trace):
    """Draw a panel for each step that builds an arc, two panels to a row."""
    numbers = [number for number, step in enumerate(trace.steps, 1) if step.arc]
    panel_height = CAPTION_HEIGHT + int(tree_of(trace).get("height"))
    parts = []
    for place, number in enumerate(numbers):
        row, column = divmod(place, 2)
        x = MARGIN + column * PANEL_WIDTH
        y = MARGIN + row * panel_height
        stack, buffer, _, action = trace.table()[number]
        parts += [
            f'<text class="action" x="{x}" y="{y + 14}">Step {number}: {action}</text>',
            f'<text class="state" x="{x}" y="{y + 32}">stack {stack}</text>',
            f'<text class="state" x="{x}" y="{y + 50}">buffer {buffer}</text>',
            placed(tree_after(trace, number), x, y + CAPTION_HEIGHT),
        ]
    n_rows = (len(numbers) + 1) // 2
    return on_paper(parts, MARGIN + 2 * PANEL_WIDTH, MARGIN + n_rows * panel_height)


def pictures():
    """Return the text of each picture, by the name of its file."""
    drawn = {
        "lesson-tree.svg": draw_tree(plain_sentence()),
        "lesson-crossing.svg": draw_tree(crossing_sentence()),
    }
    for system in SYSTEMS:
        (trace,) = spacy_arcs.trace(plain_sentence(), system=system)
        drawn[f"lesson-{system}.svg"] = draw_steps(trace)
    return drawn


if __name__ == "__main__":
    for name, svg in pictures().items():
        (FOLDER / name).write_text(svg, "utf-8")
