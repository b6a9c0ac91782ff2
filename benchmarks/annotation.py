"""Whether correcting the least certain sentences first beats a random order, word for word.

    python benchmarks/annotation.py UD_French-Sequoia [--seeds N] [--rounds N] [--words N]

This plays the loop of docs/annotation.md, with the training file's trees for the annotator. Both
orders start from the same 100 random sentences and the same model. LAS is from gold words, on a
split that chooses no model. "Arcs to correct" is the share of a round's words whose head or
relation the annotator had to change.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import measuring  # isort: skip

import spacy_arcs
from spacy_arcs.about import UD_MIRROR, UD_RELEASE
from spacy_arcs.training.treebanks import find_treebanks
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import DEPREL, HEAD, Sentence
from spacy_arcs.treebank.splits import guess_language

FIRST_SENTENCES = 100
ORDERS = ("Random", "Least certain")


class Stage(NamedTuple):
    """What has been annotated so far, and the model that it gives."""

    sentences: list[Sentence]
    model: Path
    las: float
    corrected: float = 0.0  # the share of the latest round's arcs


class Game(NamedTuple):
    pool: dict[str, Sentence]  # by sent_id, in a random order
    gold: list[Path]
    options: dict[str, object]  # of training
    scratch: Path

    def train(self, sentences: list[Sentence], name: str) -> Stage:
        treebank = write(sentences, self.scratch / f"{name}.conllu")
        model = spacy_arcs.train(treebank, self.scratch / name, **self.options)
        gold = write(read_sentences(self.gold), self.scratch / "gold.conllu")
        spacy_arcs.parse_corpus(gold, self.scratch / "system.conllu", model=model)
        scores = spacy_arcs.evaluate(gold, self.scratch / "system.conllu")
        return Stage(sentences, model, scores["LAS"]["f1"])

    def play_round(self, stage: Stage, order: str, total_words: int) -> Stage:
        """Annotate until there are `total_words` words, and train again."""
        done = set(map(name_of, stage.sentences))
        rest = (sentence for name, sentence in self.pool.items() if name not in done)
        in_pool_order, listed = self.scratch / "parsed.conllu", self.scratch / "listed.conllu"
        source = write(rest, self.scratch / "rest.conllu")
        spacy_arcs.parse_corpus(source, in_pool_order, model=stage.model, confidence=True)
        if order == "Random":
            listed = in_pool_order
        else:
            spacy_arcs.review(in_pool_order, listed)
        parsed = list(up_to(read_sentences(listed), total_words - count_words(stage.sentences)))
        batch = [self.pool[name_of(sentence)] for sentence in parsed]
        is_wrong = [one != other for one, other in zip(arcs(parsed), arcs(batch), strict=True)]
        trained = self.train(stage.sentences + batch, f"{order}-{total_words}")
        return trained._replace(corrected=fmean(is_wrong))


def name_of(sentence: Sentence) -> str:
    return sentence.metadata()["sent_id"]


def arcs(sentences: list[Sentence]) -> list[tuple[str, str]]:
    return [(word[HEAD], word[DEPREL]) for sentence in sentences for word in sentence.words()]


def count_words(sentences: list[Sentence]) -> int:
    return sum(len(sentence.words()) for sentence in sentences)


def up_to(sentences: Iterable[Sentence], n_words: int) -> Iterator[Sentence]:
    for sentence in sentences:
        yield sentence
        n_words -= len(sentence.words())
        if n_words <= 0:
            return
    raise SystemExit(f"The training file is {n_words:,} words short.")


def write(sentences: Iterable[Sentence], path: Path) -> Path:
    path.write_text("".join(sentence.to_text() for sentence in sentences), "utf-8")
    return path


def play(game: Game, n_rounds: int, round_words: int) -> Iterator[tuple[int, str, Stage]]:
    """Yield each round's number, with an order and the stage that it has reached."""
    first = game.train(list(game.pool.values())[:FIRST_SENTENCES], "first")
    yield 0, "", first
    for order in ORDERS:
        stage = first
        for number in range(1, n_rounds + 1):
            total_words = count_words(first.sentences) + number * round_words
            stage = game.play_round(stage, order, total_words)
            yield number, order, stage


def print_table(results: dict[tuple[int, str], list[Stage]]) -> None:
    titles = ["Round", "Order", "Words", "Sentences", "Arcs to correct", "LAS", "LAS by seed"]
    print(measuring.table_row(titles), measuring.table_row(["---"] * len(titles)), sep="\n")
    for (number, order), stages in sorted(results.items()):
        cells = [
            str(number),
            order,
            f"{fmean(count_words(stage.sentences) for stage in stages):,.0f}",
            f"{fmean(len(stage.sentences) for stage in stages):,.0f}",
            f"{fmean(stage.corrected for stage in stages):.0%}" if number else "",
            f"{100 * fmean(stage.las for stage in stages):.1f}",
            ", ".join(f"{100 * stage.las:.1f}" for stage in stages),
        ]
        print(measuring.table_row(cells))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("treebank")
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--rounds", type=int, default=2)
    arguments.add_argument("--words", type=int, default=1500, help="in each round")
    arguments.add_argument("--split", choices=["test", "dev"], default="test")
    arguments.add_argument("--max-steps", type=int, help="in place of the config's")
    args = arguments.parse_args()
    (treebank,) = find_treebanks([args.treebank], UD_RELEASE, UD_MIRROR)
    if not treebank.files[args.split]:
        raise SystemExit(f"{treebank.path} has no {args.split} file")
    sentences = list(read_sentences(treebank.files["train"]))
    steps = {"training.max_steps": args.max_steps} if args.max_steps else {}
    results = defaultdict(list)
    for seed in range(args.seeds):
        pool = {name_of(x): x for x in Random(seed).sample(sentences, len(sentences))}
        lang = guess_language(treebank.files) or "xx"
        options = {"lang": lang, "overrides": {"system.seed": seed, **steps}}
        with TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
            game = Game(pool, treebank.files[args.split], options, Path(scratch))
            for number, order, stage in play(game, args.rounds, args.words):
                results[number, order].append(stage)
    print_table(results)


if __name__ == "__main__":
    main()
