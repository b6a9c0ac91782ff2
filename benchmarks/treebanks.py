"""Train on each of some treebanks, and print a Markdown table of the models' costs and scores.

    python benchmarks/treebanks.py WORK_DIR TREEBANK ... [--config NAME] [--vectors NAME] [--speed]

A treebank is a folder, or a UD name to download. WORK_DIR keeps each finished model with its CPU
minutes, and a later run with the same options only scores it. Those minutes include any compiling.
With no dev file, --split dev scores the sentences that training held out.
"""

import argparse
import json
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import measuring  # isort: skip
import baseline
import spacy
from spacy.language import Language

import spacy_arcs
from spacy_arcs.about import UD_MIRROR, UD_RELEASE
from spacy_arcs.files import replacing, writing
from spacy_arcs.training.treebanks import check_is_no_treebank, find_treebanks
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPREL, DEPS, EMPTY, HEAD, ID
from spacy_arcs.treebank.spacing import raw_text
from spacy_arcs.workflow.scores import score_input

FROM_TEXT = ("Words", "Sentences", "UPOS", "UFeats", "Lemmas", "LAS")
BASELINE_BATCHES = 20


def train_once(treebank: Path, args: argparse.Namespace) -> tuple[Path, float]:
    """Return the folder of the run with these options, and the CPU minutes that it took."""
    options = [treebank.resolve().name, args.config, args.vectors, args.max_steps]
    run = args.work / "+".join(Path(str(option)).name for option in options if option)
    record = run / "minutes.json"
    if not record.exists():
        overrides = {"training.max_steps": args.max_steps} if args.max_steps else {}
        start = time.process_time()
        spacy_arcs.train(
            treebank, run, config=args.config, vectors=args.vectors, overrides=overrides
        )
        with writing(record) as file:
            json.dump((time.process_time() - start) / 60, file)
    return run, json.loads(record.read_bytes())


def score_with_tags(nlp: Language, gold: Path) -> dict[str, Any]:
    """Parse the gold file with all but its arcs, as `parse --keep-arcs` does."""
    with TemporaryDirectory() as scratch:
        tagged, parsed = Path(scratch, "tagged.conllu"), Path(scratch, "parsed.conllu")
        with writing(tagged) as file:
            for sentence in read_sentences(gold):
                sentence.rows = [row for row in sentence.rows if "." not in row[ID]]
                for row in sentence.rows:
                    row[HEAD] = row[DEPREL] = row[DEPS] = EMPTY
                file.write(sentence.to_text())
        spacy_arcs.parse_corpus(tagged, parsed, model=nlp, keep_arcs=True)
        return spacy_arcs.evaluate(gold, parsed)


def speed_ratio(run: Path) -> float:
    """Return the worse of the ratios to the baseline, on sentences and on paragraphs.

    The text is the treebank's own, up to the usual 200,000 words. It is not repeated to make up
    that number, since caches would then have seen it.
    """
    if not (peer := run / "baseline").exists():
        with replacing(peer) as draft:
            baseline.train_for_speed(run / "corpus/train.conllu", BASELINE_BATCHES).to_disk(draft)
    n_words = min(measuring.WORDS, count_words(run / "corpus"))
    ratios = []
    for shape, size in measuring.SHAPES.items():
        items = measuring.read_items(run / "corpus", n_words, size)
        ours, theirs = measuring.print_rates(
            f"{run.name}, {n_words:,} words as {shape}",
            partial(measuring.pipe_rate, items=items, prepare=measuring.make_doc),
            partial(spacy.load, run / "model-best"),
            partial(spacy.load, peer),
        )
        ratios.append(ours / theirs)
    return min(ratios)


def count_words(path: Path) -> int:
    return sum(len(sentence.words()) for sentence in read_sentences(path))


def measure(treebank: Path, args: argparse.Namespace) -> dict[str, str]:
    """Return a row of the table, by its columns' titles."""
    run, minutes = train_once(treebank, args)
    model, gold = run / "model-best", run / "corpus" / f"{args.split}.conllu"
    nlp = spacy.load(model)
    n_bytes = sum(path.stat().st_size for path in model.rglob("*") if path.is_file())
    from_text = score_input(nlp, gold, "".join(raw_text(read_sentences(gold))))
    scores = {
        "LAS, gold words": score_input(nlp, gold)["LAS"],
        "LAS, gold tags": score_with_tags(nlp, gold)["LAS"],
        **{name: from_text[name] for name in FROM_TEXT},
    }
    row = {
        "Treebank": treebank.resolve().name.removeprefix("UD_"),
        "Training words": f"{count_words(run / 'corpus/train.conllu'):,}",
        "Minutes": f"{minutes:.1f}",
        "MB": f"{n_bytes / 1e6:.1f}",
        **{title: f"{100 * score['f1']:.1f}" for title, score in scores.items()},
    }
    if args.speed:
        row["Speed"] = f"{speed_ratio(run):.1f}x"
    return row


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("work", type=Path)
    arguments.add_argument("treebanks", nargs="+")
    arguments.add_argument("--config", default="default")
    arguments.add_argument("--vectors")
    arguments.add_argument("--max-steps", type=int, help="in place of the config's")
    arguments.add_argument("--split", choices=["test", "dev"], default="test")
    arguments.add_argument("--speed", action="store_true", help="time it beside the baseline")
    arguments.add_argument("--release", default=UD_RELEASE)
    arguments.add_argument("--mirror", default=UD_MIRROR)
    args = arguments.parse_args()
    check_is_no_treebank(args.work, args.treebanks)
    treebanks = find_treebanks(args.treebanks, args.release, args.mirror)
    for treebank in treebanks:
        if args.split == "test" and not treebank.files["test"]:
            raise SystemExit(f"{treebank.path} has no test file: give --split dev")
    print(f"Scores on {args.split}. Those from {FROM_TEXT[0]} to LAS are from raw text.\n")
    for index, treebank in enumerate(treebanks):
        with redirect_stdout(sys.stderr):
            row = measure(treebank.path, args)
        if index == 0:
            print(measuring.table_row(row), measuring.table_row(["---"] * len(row)), sep="\n")
        print(measuring.table_row(row.values()), flush=True)


if __name__ == "__main__":
    main()
