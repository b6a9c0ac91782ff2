"""UDPipe 1's parser, which is given the tags."""

from itertools import islice
from pathlib import Path

import measuring
from ufal import udpipe

from spacy_arcs.treebank.reader import read_sentences
from spacy_arcs.treebank.sentence import Sentence

# The network's size, and so its speed, does not depend on how long it is trained.
TRAINING_SENTENCES = 3000


def rate(setting: measuring.Setting, sentences: list[Sentence], beam: int) -> float:
    path = setting.work / "parser.udpipe"
    if not path.exists():
        _train(setting.train, path)
    model, parsed = udpipe.Model.load(str(path)), _convert(sentences)
    n_words = sum(len(sentence.words()) for sentence in sentences)

    def parse() -> None:
        for sentence in parsed:
            model.parse(sentence, f"beam_search={beam}")

    return max(measuring.timed(parse, n_words) for _ in range(measuring.REPEATS))


def _train(treebank: Path, target: Path) -> None:
    data, error = udpipe.Sentences(), udpipe.ProcessingError()
    for sentence in _convert(list(islice(read_sentences(treebank), TRAINING_SENTENCES))):
        data.append(sentence)
    options = "none", "none", "iterations=1"
    model = udpipe.Trainer.train("morphodita_parsito", data, udpipe.Sentences(), *options, error)
    if error.occurred():
        raise SystemExit(error.message)
    target.write_bytes(model)


def _convert(sentences: list[Sentence]) -> list[udpipe.Sentence]:
    reader, converted = udpipe.InputFormat.newConlluInputFormat(), []
    reader.setText("".join(sentence.to_text() for sentence in sentences))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        converted.append(sentence)
    return converted
