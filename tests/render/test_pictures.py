"""The pages, as text and as Chromium shows them."""

import json
import random
import re
from itertools import combinations, islice, repeat

import pytest
import spacy
from render.drawing import (
    CROSSING,
    HEBREW,
    RESEGMENTED,
    WIDE,
    long_tree,
    middle,
    overlap,
    sentence,
    shown_step,
    trace,
    trees,
)
from spacy.tokens import Doc
from support import ENGLISH, FRENCH, run

from spacy_arcs import InputError, evaluate, read_conllu
from spacy_arcs.render.lettering import direction
from spacy_arcs.render.pictures import draw, draw_errors
from spacy_arcs.render.trace_page import trace_page
from spacy_arcs.render.tree_page import tree_figures, tree_page_around
from spacy_arcs.transitions.systems import SYSTEMS, System
from spacy_arcs.transitions.trace import Trace, trace_oracle
from spacy_arcs.treebank.sentence import CONFIDENCE, MISC, Sentence
from spacy_arcs.trees import NONE, ROOT

MARKUP = [
    "</script><script>window.ran=1</script>",
    "<img/src=missing.png/onerror=window.ran=1>",
    "\"'><b>&amp;{0}<!--",
    "</svg></title></iframe>",
]


def words_in(page):
    return re.findall(r'class="displacy-word"[^>]*>([^<]*)', page.html)


@pytest.mark.parametrize(
    "words, expected",
    [("קרא על Python .", "rtl"), ("« مرحبا » 12 3", "rtl"), ("say שלום now", "ltr")],
)
def test_direction_goes_by_most_words(words, expected):
    assert direction(words.split()) == expected


def test_pages_stream():
    figures = repeat(tree_figures([sentence(*CROSSING)]))
    for pieces in tree_page_around(figures), trace_page(repeat(trace(*CROSSING))):
        assert "".join(islice(pieces, 4)).count("<figure") == 3


def test_spans_draw_the_sentences_that_they_touch(english, write):
    doc = english("  Owls hunt at night.\n\nMice hide.")
    first, second = doc.sents
    assert words_in(draw(second)) == words_in(draw(doc[-2:-1])) == ["Mice", "hide", "."]
    assert words_in(draw(first)) == ["Owls", "hunt", "at", "night", "."]
    assert draw(doc.sents) == draw(doc[:]) == draw([doc]) == draw(doc)
    assert not words_in(draw(doc[2:2]))
    french = [span for doc in read_conllu(write(FRENCH), english.vocab) for span in doc.sents]
    assert words_in(draw(french[1])) == ["Le", "prix", "de", "le", "pain", "."]


def test_a_parse_has_confidences_and_a_gold_tree_has_none(english, write):
    assert draw(english("Owls hunt.")).html.count("<title>confidence") == 3
    gold = draw(read_conllu(write(ENGLISH), english.vocab)).html
    assert "<title>confidence" not in gold
    assert 'class="legend"' not in gold


def test_docs_with_few_or_no_arcs():
    vocab = spacy.blank("en").vocab
    assert "data-word" not in draw(Doc(vocab, ["Owls", "hunt"])).html
    assert not words_in(draw([Doc(vocab, []), Doc(vocab, [" "])]))
    partial = trees(sentence(["a", "b", "c"], [1, ROOT, NONE], ["_", "root", "_"]))
    assert sorted(re.findall(r'data-word="(\d)', partial)) == ["0", "1"]


def test_other_subjects_are_refused(english):
    for subject in "Owls hunt.", 3, [english("Owls"), trace(*CROSSING)]:
        with pytest.raises(InputError, match="Docs, Spans or Traces"):
            draw(subject)


def test_to_disk(tmp_path):
    page = draw(trace(*HEBREW))
    page.to_disk(tmp_path / "new" / "page.html")
    assert (tmp_path / "new" / "page.html").read_text("utf-8") == page.html


def test_a_trace_grows_in_step_with_its_sentence():
    short, long = (draw(trace(["owl"] * n, [*range(-1, n - 1)])).html for n in (100, 400))
    assert len(long) < 4.2 * len(short)


def test_markup_stays_text(browser, write):
    heads, comments = [ROOT, 0, 0, 0], [f"# {key} = {MARKUP[0]}" for key in ("sent_id", "rank")]
    gold = sentence(MARKUP, heads, ["root", *MARKUP[1:]], tag=MARKUP[1], comments=comments)
    gold.rows.insert(0, ["1-2", MARKUP[2], *["_"] * 8])
    steps = trace_oracle(SYSTEMS[0], MARKUP, heads, MARKUP).steps
    paths = write(gold.to_text()), write(gold.to_text().replace("\t1\t", "\t_\t"), "other.conllu")
    pages = (
        trees(gold),
        draw_errors(*paths).html,
        draw(Trace(MARKUP, *MARKUP[:1], steps, MARKUP[1])).html,
    )
    for html in pages:
        browser.open(html)
        assert browser.each(".displacy-word")[:4] == MARKUP
        assert set(MARKUP[1:]) <= set(browser.each(".displacy-label"))
        assert MARKUP[0] in browser.each("figcaption .facts")[0]
        assert len(browser.each("script, img, b")) == 1  # the page's own script
        assert not browser.run("window.ran")
        assert not browser.complaints()
    assert browser.each(".buffer li") == MARKUP


@pytest.mark.parametrize("words, heads", [HEBREW, CROSSING, WIDE, long_tree()])
def test_geometry(browser, words, heads):
    misc = [f"ArcConfidence={0.5 if index % 3 else 1}" for index in range(len(words))]
    browser.open(trees(sentence(words, heads, misc=misc)))
    [frame], [view] = browser.boxes(".displacy"), browser.boxes(".scroller")
    texts = browser.boxes(".displacy-word, .displacy-tag, .displacy-label")
    assert len(texts) == 3 * len(words)
    assert not any(overlap(a, b) for a, b in combinations(texts, 2))
    for box in texts + browser.boxes(".displacy path"):
        assert frame["left"] <= box["left"] <= box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] <= box["bottom"] <= frame["bottom"]
    centres = [*map(middle, browser.boxes(".displacy-word"))]
    assert centres == sorted(centres, reverse=words == HEBREW[0])
    assert view["left"] < centres[0] < view["right"]
    assert browser.run("document.documentElement.scrollWidth <= innerWidth")

    def nearest(x):
        return min(range(len(words)), key=lambda word: abs(centres[word] - x))

    dependents = browser.each(".displacy-arrow", "+node.dataset.word")
    tails = browser.each(".displacy .displacy-arc", "node.getPointAtLength(0).x")
    tips = browser.boxes(".displacy-arrowhead")
    assert sorted(dependents) == [*range(len(words))]
    for word, tail, tip in zip(dependents, tails, tips, strict=True):
        assert middle(tip) == pytest.approx(centres[word], abs=2)
        assert nearest(frame["left"] + tail) == (word if heads[word] == ROOT else heads[word])


def test_a_multiword_token_lies_under_its_words(browser):
    browser.open(trees(Sentence.from_text(FRENCH.split("\n\n")[0])))
    [bracket], words = browser.boxes(".multiword path"), browser.boxes(".displacy-word")
    assert browser.each(".multiword") == ["au"]
    covered = [i for i, box in enumerate(words) if bracket["left"] < middle(box) < bracket["right"]]
    assert covered == [2, 3]


def test_doubtful_arcs_are_dashed_and_numbered(browser):
    values = ["0.899", "0.900", "1.000", "high", "0.312"]
    misc = [f"Gloss=a|ArcConfidence={value}|SpaceAfter=No" for value in values]
    comments = ["# sent_id = s7", "# rank = 2", "# probability = 0.0312"]
    labels = ["det", "nsubj", "root", "nsubj", "acl"]
    browser.open(trees(*[sentence(*CROSSING, labels, misc=misc, comments=comments)] * 2))
    dashes = browser.each(".displacy .displacy-arc", "getComputedStyle(node).strokeDasharray")
    pairs = zip(browser.each(".displacy-label"), dashes, strict=True)
    assert {label for label, dash in pairs if dash != "none"} == {"det 0.89", "acl 0.31"}
    assert len(browser.each(".legend .doubtful")) == 1
    assert browser.each(".facts")[0] == "sentence s7 · rank 2 · probability 0.0312"


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_every_step_shows_its_state(browser, system):
    derivation = trace(*CROSSING, system)
    browser.open(draw(derivation).html)
    arcs = set()
    for index, (stack, buffer, _, action) in enumerate(derivation.table()[1:]):
        arcs |= {step.arc.dependent for step in derivation.steps[: index + 1] if step.arc}
        assert shown_step(browser) == [index]
        assert browser.each(".stack li")[::-1] == stack[1:-1].split()
        assert browser.each(".buffer li") == buffer[1:-1].split()
        assert browser.each(".action") == [action or "done"]
        assert set(browser.each(".displacy-arrow:not(.unbuilt)", "+node.dataset.word")) == arcs
        browser.press("ArrowRight")
    assert len(arcs) == 5


def test_buttons_keys_and_rows_step(browser):
    derivation = trace(*long_tree(), System.named("arc-eager"))
    last = len(derivation.steps)
    browser.open(draw(derivation).html)
    for button, step in ("previous", 0), ("next", 1), ("last", last), ("previous", last - 1):
        browser.click(f"[name={button}]")
        assert shown_step(browser) == [step]
    assert overlap(*browser.boxes(".steps, tr[aria-current]"))
    for key, step in ("End", last), ("ArrowRight", last), ("ArrowLeft", last - 1), ("Home", 0):
        browser.press(key)
        assert shown_step(browser) == [step]
    browser.open(draw(trace(*HEBREW)).html)
    browser.click("tbody tr:nth-child(4)")
    browser.press("ArrowRight", modifiers=2)  # with Ctrl, a key is the browser's
    assert shown_step(browser) == [3]
    places = [*map(middle, browser.boxes(".buffer li"))]
    assert places == sorted(places, reverse=True)
    browser.click("[name=first]")
    assert shown_step(browser) == [0]


def test_probabilities_are_shown(browser):
    steps = trace(*CROSSING).steps
    steps = [step._replace(probabilities={step.move: 0.75, "reduce": 0.25}) for step in steps]
    browser.open(draw(Trace(CROSSING[0], "arc-hybrid", steps)).html)
    assert browser.each(".moves span") == ["shift0.750", "reduce0.250"]
    assert browser.each(".chosen progress", "node.value") == [0.75]


def test_keys_go_to_one_trace(browser):
    browser.open(draw([trace(*CROSSING)] * 4).html)
    browser.press("ArrowRight")
    browser.click("figure:nth-of-type(2) figcaption")
    browser.press("ArrowRight")
    browser.press("ArrowRight")
    assert shown_step(browser) == [1, 2, 0, 0]
    browser.run("scrollTo(0, 1e6)")
    browser.settle()
    browser.press("ArrowRight")
    assert shown_step(browser)[:2] == [1, 2]
    assert sum(shown_step(browser)[2:]) == 1


def test_pages_keep_to_themselves_in_a_notebook(browser, english):
    pages = draw(english("Owls & <b>mice</b>")), draw(trace(*CROSSING)), draw(trace(*HEBREW))
    browser.open("<!DOCTYPE html><input value=abc>" + "".join(p._repr_html_() for p in pages))

    def steps():
        row = "node.contentDocument.querySelector('tr[aria-current]')"
        return browser.each("iframe", f"{row}?.sectionRowIndex ?? null")

    assert browser.each("iframe", "node.srcdoc") == [page.html for page in pages]
    assert browser.run("document.styleSheets.length") == 0
    content_height = "node.contentDocument.documentElement.offsetHeight"
    assert abs(browser.each("iframe", f"node.offsetHeight - {content_height}")[0]) <= 1
    browser.click("input")
    browser.press("ArrowRight")
    assert steps() == [None, 0, 0]
    browser.click("iframe:nth-of-type(2)")
    browser.press("ArrowRight")
    assert steps() == [None, 1, 0]


def test_errors_where_tokens_and_sentences_differ(browser, write):
    browser.open(draw_errors(write(FRENCH + ENGLISH), write(FRENCH + RESEGMENTED, "system")).html)

    def marked(side, mark):
        return browser.each(f".{side} .{mark} .displacy-word")

    assert len(browser.each("figure")) == 1
    assert "2 of 4" in browser.each("p")[0]
    for side in "gold", "system":
        assert marked(side, "wrong-head") == ["hunt", "too"]
        assert marked(side, "wrong-label") == ["."]
    assert (marked("gold", "unmatched"), marked("system", "unmatched")) == (
        ["do", "n't"],
        ["don't"],
    )
    line = "['strokeDasharray', 'strokeWidth'].map(key => getComputedStyle(node)[key]).join()"
    assert len(set(browser.each(".system .displacy-arc", line))) == 4


def test_marks_agree_with_the_scores(browser, write):
    chance, (words, heads) = random.Random(0), long_tree()
    labels = ["root", *chance.choices(["obj", "obl", "obl:tmod", "_"], k=99)]
    gold = sentence(words, [*heads[:90], *[NONE] * 10], [*labels[:90], *["_"] * 10])
    guesses = [ROOT, *(chance.choice([head, head, 0]) for head in heads[1:])]
    system = sentence(words, guesses, ["root", *chance.choices(["obj", "obl"], k=99)])
    paths = write(gold.to_text()), write(system.to_text(), "system")
    browser.open(draw_errors(*paths).html)
    scores, marks = evaluate(*paths), browser.each(".system .word", "node.classList[1] ?? ''")
    assert 1 - marks.count("wrong-head") / 90 == pytest.approx(scores["UAS"]["f1"])
    scored = [mark for mark, label in zip(marks[:90], labels, strict=False) if label != "_"]
    assert scored.count("") / len(scored) == pytest.approx(scores["LAS"]["f1"])
    places = [
        [*map(middle, browser.boxes(f".{side} .displacy-word"))] for side in ("gold", "system")
    ]
    assert places[0] == places[1]


def test_errors_need_gold_arcs(write):
    bare = write(sentence(["a"], [NONE], ["_"]).to_text())
    with pytest.raises(InputError, match="no gold arcs"):
        draw_errors(bare, bare)


def test_evaluate_draws_and_scores_standard_input(write, tmp_path):
    gold, system, page = write(ENGLISH), write(RESEGMENTED, "system"), tmp_path / "errors.html"
    result = run("evaluate", gold, "-", "--json", "--html", page, stdin=RESEGMENTED)
    assert json.loads(result.out) == evaluate(gold, system)
    assert page.read_text("utf-8") == draw_errors(gold, system).html


def test_evaluate_writes_over_no_input(write):
    gold = write(ENGLISH, "folder/gold.conllu")
    link = gold.parent.parent / "errors.html"
    link.symlink_to(gold)
    for page, cause in (link, "also an input"), (gold, "end in .html"), ("-", "standard output"):
        result = run("evaluate", gold.parent, "-", "--html", page, stdin=ENGLISH)
        assert (result.returncode, result.out) == (1, "")
        assert cause in result.err
    assert gold.read_text("utf-8") == ENGLISH


def test_a_page_is_the_same_however_its_sentences_are_batched():
    plain, rated = sentence(*CROSSING), sentence(*CROSSING)
    rated.rows[0][MISC] = f"{CONFIDENCE}=0.5"
    whole = "".join(tree_page_around([tree_figures([plain, rated, rated, plain, rated])]))
    batches = [], [plain], [rated, rated], [], [plain, rated]
    assert "".join(tree_page_around(map(tree_figures, batches))) == whole
    assert whole.count('<ul class="legend">') == 1
    assert "nothing to draw" in "".join(tree_page_around(["", ""]))
