"""The sections of speed.py that time whole commands, start-up included."""

import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from measuring import REPEATS, Setting, write_sample

SIZES = {"a sentence": 15, "a page": 500, "a million words": 1_000_000}

OURS = "-m", "spacy_arcs"
UDEVAL = "-c", "import sys; from udtools.cli import main_eval; sys.exit(main_eval())"
SMALL_ENGLISH = """
import sys, spacy, thinc.api
thinc.api.set_current_ops(thinc.api.NumpyOps(use_blis=False))
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
for doc in nlp.pipe(open(sys.argv[1], encoding="utf-8").read().split("\\n\\n"), batch_size=32):
    pass
"""
ONE_DOC = """
import sys, spacy_arcs
nlp = spacy_arcs.load()
nlp.max_length = 10**8
spacy_arcs.to_conllu(nlp(" ".join(open(sys.argv[1], encoding="utf-8").read().split())))
"""
# A child's peak memory counts that of the process that started it, so a small one does that.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s, {self.megabytes:.0f} MB"


def run(*arguments: Any, repeats: int = 1, **environment: str) -> Cost:
    costs = []
    for _ in range(repeats):
        start, command = time.perf_counter(), [sys.executable, "-c", LAUNCHER, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, env=os.environ | environment)
        if result.returncode:
            raise SystemExit(result.stderr.decode())
        cpu, kilobytes = map(float, result.stdout.split())
        costs.append(Cost(cpu, time.perf_counter() - start, kilobytes / 1024))
    return min(costs)


def compare(title: str, ours: tuple[Any, ...], name: str, peer: tuple[Any, ...]) -> None:
    cost, rival = run(*OURS, *ours, repeats=2), run(*peer)
    print(f"{title}: {cost}; {rival.cpu / cost.cpu:.1f}x {name} ({rival})", flush=True)


def parse(setting: Setting) -> None:
    for size, n_words in SIZES.items():
        text = write_sample(setting, n_words, ".txt")
        ours = "parse", text, "-o", setting.work / "out.conllu"
        compare(f"parse, {size}", ours, "en_core_web_sm", ("-c", SMALL_ENGLISH, text))


def formats(setting: Setting) -> None:
    """The other commands and formats, which have no peer."""
    for size, n_words in ("a page", SIZES["a page"]), ("200,000 words", 200_000):
        text, trees = (write_sample(setting, n_words, suffix) for suffix in (".txt", ".conllu"))
        for path, command in (
            *((text, f"parse --to {name}") for name in ("conllu", "jsonl", "spacy", "html")),
            *((text, f"parse {x}") for x in ("--confidence", "--beam-width 8", "--k-best 4")),
            (trees, "parse --from conllu"),
            (trees, "parse --keep-arcs"),
            (text, "relations"),
            (text, "trace"),
            (trees, "inspect"),
        ):
            print(f"{command}, {size}: {run(*OURS, *command.split(), path)}", flush=True)


def tools(setting: Setting) -> None:
    for size, n_words in SIZES.items():
        gold, work = write_sample(setting, n_words, ".conllu"), setting.work
        peer = "-m", "spacy", "convert", gold, work, "-n", 10
        compare(f"convert, {size}", ("convert", gold, work / "out.spacy"), "spacy convert", peer)
        run(*OURS, "parse", gold, "-o", system := work / "system.conllu")
        compare(
            f"evaluate, {size}", ("evaluate", gold, system), "udeval", (*UDEVAL, "-v", gold, system)
        )


def jobs(setting: Setting) -> None:
    """By the clock, so the machine must be idle."""
    text = write_sample(setting, SIZES["a million words"], ".txt")
    for command, copies in ("parse", 1), ("parse", 4), ("relations", 1):
        (longer := setting.work / "copies.txt").write_bytes(text.read_bytes() * copies)
        arguments = *OURS, command, longer, "-o", setting.work / "out", "--jobs"
        one, two = (min(run(*arguments, n).wall for _ in range(2)) for n in (1, 2))
        print(f"{command}, {copies} million words: {one:.1f} s; with --jobs 2, {one / two:.2f}x")


def growth(setting: Setting) -> None:
    """Ten times the input, less the start-up; and millions of words with ever new types."""
    texts = [write_sample(setting, n_words, ".txt") for n_words in (15, 100_000, 1_000_000)]
    for shape, command in ("many Docs", (*OURS, "parse")), ("one Doc", ("-c", ONE_DOC)):
        start, small, large = (run(*command, text, repeats=2) for text in texts)
        ratio = (large.cpu - start.cpu) / (small.cpu - start.cpu)
        print(
            f"Ten times the input, as {shape}: {ratio:.1f}x the time ({small}; {large})", flush=True
        )
    for n_words in 2_000_000, 10_000_000:
        with (path := setting.work / "novel.txt").open("w") as file:
            file.writelines(
                f"Order x{i:x} was shipped to the new depot today.\n\n"
                for i in range(n_words // 10)
            )
        print(f"{n_words:,} words, every tenth new: {run(*OURS, 'parse', path)}", flush=True)


def start_up(setting: Setting) -> None:
    command = *OURS, "parse", write_sample(setting, SIZES["a sentence"], ".txt")
    with TemporaryDirectory() as cache:
        first, later = (run(*command, repeats=n, NUMBA_CACHE_DIR=cache) for n in (1, REPEATS))
    blank = run("-c", "import spacy; spacy.blank('en')", repeats=REPEATS)
    print(f"The first run: {first}; later ones: {later}; spacy.blank: {blank}")
