"""The classic parsers beside ours and spaCy's: a table and a plot of LAS against speed.

    python benchmarks/classic.py UD_French-Sequoia OUT_DIR

Each is trained into OUT_DIR/NAME, unless it is there already.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import measuring  # isort: skip
import baseline
import matplotlib.pyplot as plt
import spacy

import spacy_arcs
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPREL, HEAD
from spacy_arcs.treebank.splits import find_files, guess_language
from spacy_arcs.workflow.scores import score_input

CLASSICS = "chen-manning stack-lstm kiperwasser-goldberg stack-pointer stack-transformer biaffine"
WORDS_TIMED = 20_000

treebank, output = map(Path, sys.argv[1:])
(train,), (dev,), (test,) = find_files(treebank).values()


def fit(name: str, folder: Path) -> None:
    start = time.process_time()
    if name == "spaCy":
        folder.mkdir(parents=True, exist_ok=True)
        nlp = baseline.train_for_accuracy(train, dev, guess_language(find_files(treebank)))
        nlp.to_disk(folder / "model-best")
    else:
        spacy_arcs.train(treebank, folder, config=name)
    (folder / "seconds").write_text(f"{time.process_time() - start:.0f}")


def score_spacy(nlp: spacy.Language) -> dict:
    sentences = list(read_sentences(test))
    docs = nlp.pipe(measuring.make_doc(nlp, [sentence]) for sentence in sentences)
    for sentence, doc in zip(sentences, docs, strict=True):
        # It may leave several roots, where CoNLL-U allows one.
        root = next(token for token in doc if token.head == token)
        for row, token in zip(sentence.words(), doc, strict=True):
            head = root if token.head == token else token.head
            row[HEAD], row[DEPREL] = str((head.i + 1) * (token != root)), token.dep_.lower()
    with TemporaryDirectory() as scratch:
        Path(scratch, "x.conllu").write_text("".join(s.to_text() for s in sentences), "utf-8")
        return spacy_arcs.evaluate(test, Path(scratch, "x.conllu"))


names = [*CLASSICS.split(), "default", "accurate", "spaCy"]
for name in (name for name in names if not (output / name / "seconds").exists()):
    fit(name, output / name)

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "classic"})
figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
items, points = measuring.read_items(train, WORDS_TIMED, 1), {}
print("| Config | UAS | LAS | Words/s | Minutes to train |\n|---|---|---|---|---|")
for name in names:
    with measuring.using_blis(False):
        load = partial(spacy.load, output / name / "model-best")
        scores = score_spacy(load()) if name == "spaCy" else score_input(load(), test)
        rate = measuring.pipe_rate(load, items=items, prepare=measuring.make_doc)
    uas, las = (100 * scores[metric]["f1"] for metric in ("UAS", "LAS"))
    minutes = int((output / name / "seconds").read_text()) / 60
    print(
        f"| {name} | {uas:.2f} | {las:.2f} | {round(rate, -2):,.0f} | {minutes:.0f} |", flush=True
    )
    points[name] = rate, las
for name, (rate, las) in points.items():
    is_crowded = any(rate < x < 3 * rate and 0 < y - las < 0.6 for x, y in points.values())
    axes.scatter(rate, las, color="tab:blue" if name in CLASSICS else "tab:orange")
    axes.annotate(name, (rate, las), (5, -10 if is_crowded else 3), textcoords="offset points")
axes.set(xscale="log", xlabel="Words a second on one core", ylabel=f"LAS on {test.stem}")
axes.margins(0.15)
figure.savefig(output / "classic.svg", metadata={"Date": None})
