"""Compare pipelines on the lemmas of words that a training file lacks, with predicted tags.

    python benchmarks/lemmas.py TRAIN.conllu GOLD.conllu ... [--pipelines NAME ...] [--errors]

It counts the lower-case nouns, verbs and adjectives of each GOLD file that TRAIN has in no case.
The pipelines get the gold words and sentences. A lemma follows its UPOS ("tired" or "tire"), and
treebanks differ on participles, so the words whose UPOS is predicted right are also counted apart.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_arcs.pipeline.loading import load_pipeline
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import FORM, LEMMA, UPOS


class Trial(NamedTuple):
    form: str
    upos: str
    lemma: str
    predicted_upos: str
    predicted_lemma: str


def try_unseen(nlp: Language, gold: Path, seen: set[str]) -> Iterator[Trial]:
    sentences = [sentence.words() for sentence in read_sentences(gold)]
    docs = (
        Doc(nlp.vocab, [row[FORM] for row in rows], sent_starts=[True] + [False] * (len(rows) - 1))
        for rows in sentences
    )
    for rows, doc in zip(sentences, nlp.pipe(docs), strict=True):
        for row, token in zip(rows, doc, strict=True):
            form = row[FORM]
            is_unseen = form.isalpha() and form.islower() and form not in seen
            if is_unseen and row[UPOS] in ("NOUN", "VERB", "ADJ") and row[LEMMA] != "_":
                yield Trial(form, row[UPOS], row[LEMMA], token.pos_, token.lemma_)


def accuracy(trials: list[Trial]) -> str:
    n_right = sum(trial.lemma == trial.predicted_lemma for trial in trials)
    return f"{100 * n_right / max(len(trials), 1):.1f} of {len(trials):,}"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("train", type=Path)
    arguments.add_argument("gold", type=Path, nargs="+")
    arguments.add_argument("--pipelines", nargs="+", default=["spacy_arcs", "en_core_web_sm"])
    arguments.add_argument("--errors", action="store_true", help="list the wrong lemmas")
    args = arguments.parse_args()
    seen = {row[FORM].lower() for each in read_sentences(args.train) for row in each.words()}
    for name in args.pipelines:
        nlp = load_pipeline(name)
        trials = {gold.name: list(try_unseen(nlp, gold, seen)) for gold in args.gold}
        trials["All"] = [trial for its_trials in trials.values() for trial in its_trials]
        print(name)
        for title, its_trials in trials.items():
            tagged_right = [trial for trial in its_trials if trial.upos == trial.predicted_upos]
            print(f"  {title}: {accuracy(its_trials)}; right UPOS only {accuracy(tagged_right)}")
        if args.errors:
            errors = Counter(x for x in trials["All"] if x.lemma != x.predicted_lemma)
            for trial, count in errors.most_common():
                print(f"  {count}", *trial, sep="\t")


if __name__ == "__main__":
    main()
