"""Time every feature beside its peer. docs/benchmarks.md gives the method.

    python benchmarks/speed.py UD_English-EWT TEXT.conllu WORK_DIR [--only SECTION ...]

TEXT.conllu supplies a million tagged and parsed words. WORK_DIR keeps the trained peers.
"""

import argparse
from pathlib import Path

import measuring  # isort: skip
import commands
import library

from spacy_arcs.treebank.splits import find_files

SECTIONS = {
    "docs": library.docs,
    "calls": library.calls,
    "text": library.text,
    "parts": library.parts,
    "stages": library.stages,
    "training": library.training,
    "parse": commands.parse,
    "formats": commands.formats,
    "tools": commands.tools,
    "jobs": commands.jobs,
    "growth": commands.growth,
    "start-up": commands.start_up,
}

arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
for name in "treebank", "text", "work":
    arguments.add_argument(name, type=Path)
arguments.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, metavar="SECTION")
args = arguments.parse_args()
args.work.mkdir(parents=True, exist_ok=True)
setting = measuring.Setting(find_files(args.treebank)["train"][0], args.text, args.work)
for name in args.only:
    print(f"\n## {name}", flush=True)
    SECTIONS[name](setting)
