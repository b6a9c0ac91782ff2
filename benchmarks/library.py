"""The sections of speed.py that time the Python API, in CPU time."""

import gc
import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any
from unittest.mock import patch

import measuring  # isort: skip
import baseline
import conllu
import numba
import numpy as np
import spacy
import udpipe
from measuring import (
    PAGE,
    SHAPES,
    WORDS,
    Setting,
    make_doc,
    make_text,
    pipe_rate,
    print_rates,
    read_items,
    timed,
)
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config

import spacy_arcs
from spacy_arcs.integers import tile
from spacy_arcs.integers.product import round_matrix
from spacy_arcs.layers import encoder
from spacy_arcs.layers.calibration import Calibrator
from spacy_arcs.parser import architectures, heads, predict
from spacy_arcs.parser.decode import Decoder
from spacy_arcs.pipeline import parser
from spacy_arcs.training.configs import read_config
from spacy_arcs.training.examples import ConlluCorpus
from spacy_arcs.treebank.reader import read_sentences

TRAINING_BATCH_SIZES = (1000, 3000)
TRAINING_WORDS = 30_000
# The functions whose time counts for each stage of parsing.
STAGES = (
    ("Reading Docs", parser, "DocBatch"),
    ("Embedding", architectures, "encode_tokens"),
    ("Encoder layers", encoder, "_encode"),
    ("Entities", heads.EntityTagger, "predict"),
    ("Tags", heads.Tags, "predict"),
    ("Lemmas", heads.Lemmas, "predict"),
    ("Moves", Decoder, "decode"),
    ("Arc labels", Decoder, "choose_relations"),
    ("Confidences", predict, "describe_arcs"),
    ("Confidences", Calibrator, "__call__"),
    ("Confidences", parser, "write_confidences"),
    ("Writing Docs", parser, "write_words"),
)

small_english = partial(spacy.load, "en_core_web_sm", exclude=["ner"])


def trained_baseline(setting: Setting) -> measuring.Loader:
    if not (folder := setting.work / "baseline").exists():
        baseline.train_for_speed(setting.train).to_disk(folder)
    return partial(spacy.load, folder)


def docs(setting: Setting) -> None:
    """Docs in, and parsed Docs out."""
    rates = {}
    for shape, size in SHAPES.items():
        measure = partial(pipe_rate, items=read_items(setting.text, WORDS, size), prepare=make_doc)
        rates[shape] = print_rates(
            f"nlp.pipe, {shape}", measure, spacy_arcs.load, trained_baseline(setting)
        )
    items, (ours, peer) = read_items(setting.text, WORDS, 1), rates["sentences"]
    wide = partial(spacy_arcs.load, config={"components.arc_parser.beam_width": 8})
    rate = pipe_rate(wide, items=items, prepare=make_doc)
    print(f"Beam 8: {rate:,.0f} words/s, {rate / peer:.1f}x the greedy baseline")
    for beam, its_rate in (1, ours), (5, rate):
        rival = udpipe.rate(setting, [item[0] for item in items[:: 2 * beam]], beam)
        print(f"UDPipe, beam {beam}: {rival:,.0f} words/s; ours is {its_rate / rival:.1f}x")


def calls(setting: Setting) -> None:
    """One call of `nlp` for each sentence or page."""
    for shape, size in ("a sentence", 1), ("a page", PAGE):
        items = read_items(setting.text, WORDS // 8, size)
        for given, prepare, peer in (
            ("doc", make_doc, trained_baseline(setting)),
            ("text", make_text, small_english),
        ):
            measure = partial(pipe_rate, items=items, prepare=prepare, one_by_one=True)
            print_rates(f"nlp({given}), {shape} a call", measure, spacy_arcs.load, peer)


def text(setting: Setting) -> None:
    """Text in and Docs out, beside en_core_web_sm."""
    for shape, size in SHAPES.items():
        items = read_items(setting.text, WORDS // 2, size)
        measure = partial(pipe_rate, items=items, prepare=make_text)
        print_rates(f"nlp.pipe, raw {shape}", measure, spacy_arcs.load, small_english)


def parts(setting: Setting) -> None:
    """The tokenizer, the reader, the writer and relations, each on its own."""
    nlp, items = spacy_arcs.load(), read_items(setting.text, WORDS, SHAPES["paragraphs"])
    path = measuring.write_sample(setting, WORDS, ".conllu")
    texts = [make_text(nlp, item) for item in items]
    parsed, lists = list(nlp.pipe(texts)), conllu.parse(path.read_text("utf-8"))
    gc.freeze()

    def tokenize(load: measuring.Loader) -> Callable[[], Any]:
        tokenizer = load().tokenizer
        return lambda: list(map(tokenizer, texts))

    def read() -> Any:
        return conllu.parse(path.read_text("utf-8"))

    for title, ours, name, peer in (
        (
            "Tokenizer",
            lambda: tokenize(spacy_arcs.load),
            "spaCy's",
            lambda: tokenize(small_english),
        ),
        ("Reader", lambda: lambda: list(read_sentences(path)), "conllu.parse", lambda: read),
        (
            "read_conllu",
            lambda: lambda: list(spacy_arcs.read_conllu(path, nlp.vocab)),
            "conllu.parse",
            lambda: read,
        ),
        (
            "to_conllu",
            lambda: partial(spacy_arcs.to_conllu, parsed),
            "serialize",
            lambda: lambda: [x.serialize() for x in lists],
        ),
        (
            "Relations",
            lambda: lambda: list(map(spacy_arcs.extract_relations, parsed)),
            "parsing",
            lambda: lambda: list(nlp.pipe(texts)),
        ),
    ):
        rate, rival = (
            max(timed(ready(), WORDS) for _ in range(measuring.REPEATS)) for ready in (ours, peer)
        )
        print(
            f"{title}: {rate:,.0f} words/s, {rate / rival:.1f}x {name} ({rival:,.0f})", flush=True
        )


def stages(setting: Setting) -> None:
    """Where the time of parsing goes, and how near its products come to the machine's rate."""
    items, nlp = read_items(setting.text, WORDS, 1), spacy_arcs.load()
    nlp("Warm up the compiled code.")
    inputs = [make_doc(nlp, item) for item in items]
    spent: Counter[str] = Counter()

    def clocked(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            start, result = time.process_time(), function(*arguments, **options)
            spent[stage] += time.process_time() - start
            return result

        return call

    with ExitStack() as stack:
        for stage, owner, name in STAGES:
            stack.enter_context(patch.object(owner, name, clocked(stage, getattr(owner, name))))
        rate = timed(lambda: list(nlp.pipe(inputs)), WORDS)
    spent["Embedding"] -= spent["Encoder layers"]
    spent["The rest"] = WORDS / rate - spent.total()
    for stage, seconds in spent.most_common():
        print(f"{stage}: {seconds * rate / WORDS:.1%}")

    model = nlp.get_pipe("arc_parser").model
    dense = [model.get_ref(name) for name in ("moves", "deprel", "upos", "entities")]
    products = sum(layer.get_param("W").size for layer in dense + model.get_ref("arcs").layers)
    for node in model.walk():
        if node.name == "gated_scan":
            products += node.get_param("W_gates").size + node.get_param("W_out").size
    peak = integer_rate()
    print(
        f"{products:,} multiply-adds a word, {rate * products / 1e9:.0f}G a second:",
        f"{rate * products / peak:.0%} of the {peak / 1e9:.0f}G of the bare integer tile",
    )


def integer_rate() -> float:
    """Count the multiply-adds a second of the tile alone, on bytes that fit the first cache."""

    @numba.njit
    def repeat(inputs: Any, weights: Any, sums: Any) -> None:
        for _ in range(10_000):
            tile.sum_products(inputs, weights, sums)

    n_inputs, n_outputs = 512, 64
    weights = round_matrix(np.ones((n_inputs, n_outputs), np.float32)).blocks
    inputs = np.ones((tile.ROWS, n_inputs), np.uint8)
    work = partial(repeat, inputs, weights, np.empty((tile.ROWS, n_outputs), np.int32))
    return max(timed(work, 10_000 * inputs.size * n_outputs) for _ in range(20))


def training(setting: Setting) -> None:
    def measure(make: measuring.Loader) -> float:
        nlp = make()
        examples = list(ConlluCorpus(setting.train)(nlp))
        optimizer = baseline.start_training(nlp, examples)

        def run(size: int) -> float:
            random.shuffle(examples)
            batches = [*islice(minibatch_by_words(examples, size), TRAINING_WORDS // size)]
            n_words = sum(len(example) for batch in batches for example in batch)
            return timed(lambda: [nlp.update(b, drop=0.1, sgd=optimizer) for b in batches], n_words)

        nlp.update(examples[:10], drop=0.1, sgd=optimizer)
        batch_size = max(TRAINING_BATCH_SIZES, key=run)
        return max(run(batch_size) for _ in range(measuring.REPEATS))

    def untrained(name: str) -> spacy.Language:
        config = read_config(name, {"nlp.lang": "en", "paths.train": str(setting.train)})
        return load_model_from_config(config, auto_fill=True)

    _, peer = print_rates(
        "The english config", measure, partial(untrained, "english"), baseline.untrained
    )
    rate = measure(partial(untrained, "default"))
    print(f"The default config: {rate:,.0f} words/s, {rate / peer:.1f}x")
