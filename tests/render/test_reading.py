"""Whether a reader can find and read things: in a long page, in any colours, and on paper."""

import re
import struct
import zlib
from base64 import b64decode

import pytest
from render.drawing import (
    CROSSING,
    HEBREW,
    RESEGMENTED,
    long_tree,
    sentence,
    shown_step,
    trace,
    trees,
)
from support import ENGLISH

from spacy_arcs import draw, draw_errors, evaluate
from spacy_arcs.render.error_page import error_page
from spacy_arcs.render.trace_page import trace_page
from spacy_arcs.transitions.trace import Trace
from spacy_arcs.trees import ROOT

WORDS = ["Owls", "saw", "mice", "near", "barns"]
GOLD = sentence(WORDS, [1, ROOT, 1, 4, 2], ["nsubj", "root", "obj", "case", "nmod:poss"])
GUESSES = [
    sentence(WORDS, [1, ROOT, 1, 4, 1], ["nsubj", "root", "obj", "case", "obl"]),
    sentence(WORDS, [1, ROOT, 1, 4, 2], ["obj", "root", "obj", "case", "nmod"]),
    GOLD,
    sentence(WORDS, [1, ROOT, 1, 2, 2], ["nsubj", "root", "obj", "case", "obl"]),
]


def errors(gold, system):
    return "".join(error_page(gold, system))


def confusion_table(browser):
    return browser.each(".confusions tbody tr", "[...node.cells].map(x => x.textContent.trim())")


def tick(browser, gold, system):
    row = [cells[:2] for cells in confusion_table(browser)].index([gold, system])
    browser.click(f".confusions tbody tr:nth-child({row + 1}) td:nth-child(2) label")
    browser.settle()


def lies_across(box, outer):
    return outer["left"] - 1 <= box["left"] < box["right"] <= outer["right"] + 1


def test_the_confusion_table_filters_the_pictures(browser):
    browser.open(errors([GOLD] * 4, GUESSES))
    assert confusion_table(browser) == [
        ["nmod", "obl", "2", "2"],
        ["nsubj", "obj", "1", "1"],
        ["case", "(wrong head only)", "1", "1"],
    ]

    def shown():
        return browser.each("figure", "node.checkVisibility()")

    tick(browser, "nmod", "obl")
    assert shown() == [True, False, True]
    assert browser.each("output") == ["Pictures shown: 2 of 3"]
    assert browser.each(".wanted button") == ["barns (5)"] * 2
    tick(browser, "nsubj", "obj")
    assert shown() == [True, True, True]
    tick(browser, "nmod", "obl")
    assert shown() == [False, True, False]
    browser.click(".filter button")
    assert shown() == [True, True, True]


def test_each_error_is_told_in_words_and_counted_as_evaluate_does(browser, write):
    paths = write(ENGLISH), write(RESEGMENTED, "system")
    browser.open(draw_errors(*paths).html)
    told = browser.each(".errors li")
    assert told[:3] == [
        "don't (2): gold no such word, predicted aux of sing (3)",
        "do (2): gold aux of sing (4), predicted no such word",
        "n't (3): gold advmod of sing (4), predicted no such word",
    ]
    assert "hunt (2): gold root, predicted parataxis of sing (3)" in told
    table = confusion_table(browser)
    assert sum(int(count) for _, _, count, _ in table) == len(told) == 6
    confusions = evaluate(*paths, confusions=100)["confusions"]
    assert {(a, b): int(count) for a, b, count, _ in table if "(" not in a + b} == {
        (row["gold"], row["system"]): row["count"] for row in confusions
    }


def test_markup_stays_text_in_the_table_and_the_list(browser):
    markup = "\"'><b>&amp;</td>"
    gold, system = (sentence([markup] * 2, [ROOT, 0], ["root", markup + x]) for x in "12")
    browser.open(errors([gold], [system]))
    assert confusion_table(browser) == [[markup + "1", markup + "2", "1", "1"]]
    assert browser.each(".errors li")[0].count(markup) == 5
    assert not browser.each("b")


@pytest.mark.parametrize("word", ["owl", HEBREW[0][0]], ids=["ltr", "rtl"])
def test_a_picture_opens_at_its_first_error(browser, word):
    heads, labels = [*range(-1, 79)], ["root", *["nmod"] * 79]
    guesses = [{40: "obl", 75: "obj"}.get(index, label) for index, label in enumerate(labels)]
    browser.open(errors(*([sentence([word] * 80, heads, x)] for x in (labels, guesses))))
    browser.settle()

    def in_view():
        [view] = browser.boxes(".scroller")
        return [lies_across(box, view) for box in browser.boxes(".gold .word.wrong-label")]

    assert in_view() == [True, False]
    tick(browser, "nmod", "obj")
    browser.settle()
    assert in_view() == [False, True]
    browser.click(".errors button")
    assert in_view() == [True, False]


def test_keys_leave_a_trace_that_is_scrolled_away(browser):
    browser.open(draw([trace(*CROSSING)] * 4).html)
    browser.click("[name=next]")
    browser.run(f"scrollBy(0, {browser.boxes('figure')[0]['bottom'] - 8})")
    browser.settle()
    browser.press("ArrowRight")
    assert shown_step(browser) == [1, 1, 0, 0]


@pytest.mark.parametrize("width", [400, 660])
def test_the_actions_are_in_sight_in_a_narrow_window(browser, width):
    derivation = trace(*long_tree(12))
    steps = [step._replace(probabilities={step.move: 1.0}) for step in derivation.steps]
    browser.resize(width)
    browser.open(draw(Trace(derivation.words, "arc-hybrid", steps)).html)
    [view] = browser.boxes(".steps")
    assert all(lies_across(cell, view) for cell in browser.boxes(".steps td"))
    assert browser.each(".steps, html", "node.scrollWidth - node.clientWidth") == [0, 0]


def long_pages():
    words, heads = long_tree(60)
    gold, system = (sentence(words, heads, ["root", *[label] * 59]) for label in ("obl", "nmod"))
    return {
        "trees": trees(gold),
        "right to left": trees(sentence([HEBREW[0][0]] * 60, heads)),
        "steps": draw(trace(words, heads)).html,
        "errors": errors([gold], [system]),
    }


@pytest.mark.parametrize("kind", ["trees", "steps", "errors"])
def test_a_long_tree_can_be_fitted_to_the_window(browser, kind):
    browser.open(long_pages()[kind])

    def fits():
        [view] = browser.boxes(".scroller")
        return all(lies_across(box, view) for box in browser.boxes(".displacy-word"))

    assert not fits()
    browser.click(".fit")
    assert fits()


# Notes each word and label that lies whole within both its tree's frame and the paper.
NOTE_PRINTED = """
    window.printed = [...document.querySelectorAll(".displacy")].flatMap(tree => {
        const frame = tree.getBoundingClientRect();
        const side = tree.parentNode.className === "system" ? "system" : "gold";
        return [...tree.querySelectorAll(".displacy-word, .displacy-label")].flatMap((node, i) => {
            const { left, right, height } = node.getBoundingClientRect();
            const isWhole = left >= Math.max(frame.left, 0) && right <= Math.min(frame.right, 700);
            const isShown = node.checkVisibility({ visibilityProperty: true });
            return isWhole && isShown && height >= 8 ? [side + i] : [];
        });
    });
"""


@pytest.mark.parametrize("kind", ["trees", "right to left", "steps", "errors"])
def test_print_shows_every_word_and_label_at_a_size_to_read(browser, kind):
    browser.resize(700)  # about the width of upright paper, within its margins
    browser.open(long_pages()[kind])
    n_texts = len(browser.each(".displacy-word, .displacy-label"))
    n_trees = len(browser.each(".displacy"))
    browser.send("Emulation.setEmulatedMedia", media="print")
    browser.run(f"addEventListener('beforeprint', () => {{{NOTE_PRINTED}}})")
    browser.send("Page.printToPDF")
    assert len(set(browser.run("printed"))) == n_texts
    assert len(browser.each(".displacy")) == n_trees


def lightness_in(browser, box):
    """Reads the values of green on the screen, along the line through the middle of a box."""
    clip = {"x": box["x"] - 4, "y": box["y"] + box["height"] // 2, "width": box["width"] + 8}
    shot = browser.send("Page.captureScreenshot", clip={**clip, "height": 1, "scale": 1})
    png, position, packed = b64decode(shot["data"]), 8, b""
    while position < len(png):
        size, name = struct.unpack_from(">I4s", png, position)
        if name == b"IDAT":
            packed += png[position + 8 : position + 8 + size]
        position += size + 12
    method, *line = zlib.decompress(packed)
    greens = line[1 :: 4 if png[25] == 6 else 3]
    # In an image's first line, three of PNG's filters refer to the pixel on the left.
    share = {1: 1, 3: 0.5, 4: 1}.get(method, 0)
    for index in range(1, len(greens)):
        greens[index] = (greens[index] + int(share * greens[index - 1])) % 256
    return greens


@pytest.mark.parametrize("mode", ["light", "dark", "forced", "automatic"])
def test_words_and_labels_stand_out_in_any_colours(browser, mode):
    scheme = "dark" if mode in ("dark", "forced") else "light"
    features = {
        "prefers-color-scheme": scheme,
        "forced-colors": "active" if mode == "forced" else "none",
    }
    settings = [{"name": name, "value": value} for name, value in features.items()]
    browser.send("Emulation.setEmulatedMedia", features=settings)
    browser.send("Emulation.setAutoDarkModeOverride", enabled=mode == "automatic")
    browser.open(errors([GOLD], GUESSES[:1]))
    for box in browser.boxes(".gold :is(.displacy-word, .displacy-tag, .displacy-label)"):
        values = lightness_in(browser, box)
        paper = values[0]
        assert (paper > 200) if mode == "light" else (paper < 50)
        assert max(abs(value - paper) for value in values) > 90
    # A label's halo, which hides the lines behind it, must be of the paper's colour.
    [halo] = set(browser.each(".displacy-label", "getComputedStyle(node).stroke"))
    assert int(re.findall(r"\d+", halo)[1]) == pytest.approx(paper, abs=10)


def test_an_empty_page_says_so(browser):
    for html in trees(), "".join(trace_page([])), draw([]).html:
        browser.open(html)
        browser.press("ArrowRight")
        text = browser.run("document.body.innerText.trim()")
        assert text == "There is nothing to draw: the input has no sentences."
    browser.open(errors([GOLD], [GOLD]))
    assert "with errors: 0 of 1" in browser.run("document.body.innerText")
