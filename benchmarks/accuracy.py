"""A model's scores from gold words and from raw text, and what untidy text costs it.

python benchmarks/accuracy.py MODEL GOLD.conllu [--untidy] [--beam-width N]
"""

import argparse
import re
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

import measuring  # isort: skip

from spacy_arcs.pipeline.loading import load_parser
from spacy_arcs.text.characters import lower
from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import FORM
from spacy_arcs.treebank.spacing import raw_text
from spacy_arcs.workflow.scores import score_input


def wrap(text: str) -> str:
    options = {"width": 72, "break_long_words": False, "break_on_hyphens": False}
    return "\n\n".join(textwrap.fill(paragraph, **options) for paragraph in text.split("\n\n"))


def curl(text: str) -> str:
    text = re.sub(r"""(?<![^\s(\[])["']""", lambda m: "“" if m[0] == '"' else "‘", text)
    return text.replace('"', "”").replace("'", "’")


def upper(text: str) -> str:
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in text)


def title_case(text: str) -> str:
    return re.sub(r"(?<![\w'’])[a-z]", lambda match: match[0].upper(), text)


UNTIDY = {
    "Hard-wrapped": wrap,
    "Curly quotes": curl,
    "Lower case": lower,
    "Upper case": upper,
    "Title case": title_case,
}


def respell(gold: Path, text: str, target: Path) -> Path:
    """The gold file with its forms as `text` has them, letter for letter."""
    letters = iter("".join(text.split()))
    with target.open("w", encoding="utf-8") as file:
        for sentence in read_sentences(gold):
            for token in sentence.tokens():
                (row, words), is_spelled = token, token.is_spelled_by_words()
                for part in words if is_spelled else [row]:
                    part[FORM] = "".join(c if c.isspace() else next(letters) for c in part[FORM])
                if is_spelled:
                    row[FORM] = "".join(word[FORM] for word in words)
            sentence.comments = []
            file.write(sentence.to_text())
    return target


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("model")
    arguments.add_argument("gold", type=Path)
    arguments.add_argument("--untidy", action="store_true")
    arguments.add_argument("--beam-width", type=int)
    args = arguments.parse_args()
    nlp = load_parser(args.model, beam_width=args.beam_width)
    scores = score_input(nlp, args.gold)
    names = ("UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS")
    print("Gold words and sentences:", measuring.figures(scores, *names))
    changes = UNTIDY if args.untidy else {}
    for title, change in {"Raw text": str, **changes}.items():
        text = change("".join(raw_text(read_sentences(args.gold))))
        with TemporaryDirectory() as scratch:
            gold = respell(args.gold, text, Path(scratch, "gold.conllu"))
            scores = score_input(nlp, gold, text)
        print(f"{title}:", measuring.figures(scores, "Words", "Sentences", *names))


if __name__ == "__main__":
    main()
