"""Rebuild the bundled English pipeline from UD English-EWT and a folder of text.

    python scripts/rebuild_english.py TREEBANK TEXT_DIR WORK_DIR

A second run with the same WORK_DIR skips the stages that are done, and resumes any labelling.
With --silver or --run, leave out TEXT_DIR.
"""

import argparse
import logging
import sys
from pathlib import Path

from english.bundle import BUNDLE, write_bundle
from english.calibration import TeacherLabels, hold_out
from english.documents import write_documents
from english.lemmas import Sources, find_lookups
from english.stages import Stages
from english.tokenizer import train_tokenizer
from spacy.vocab import Vocab

from spacy_arcs import InputError, parse_corpus, train
from spacy_arcs.files import files_in, replacing, types_of
from spacy_arcs.files.generated import check_holds_no_input, generating_file, generating_folder
from spacy_arcs.pipeline.tokenizer import ArcTokenizer
from spacy_arcs.training.configs import CONFIG_FOLDER, read_config
from spacy_arcs.training.devices import choose_device
from spacy_arcs.treebank.splits import find_files, prepare_splits
from spacy_arcs.workflow.labelling import label_entities, label_trees
from spacy_arcs.workflow.silver import write_silver
from spacy_arcs.workflow.silver_entities import load_recognizer

SPELLINGS = Path(__file__).parent / "english" / "spellings.toml"
TEACHER_STEPS = 700
# That of the teacher's config suits a smaller transformer.
TEACHER_RATE = 0.03


def read_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("treebank", type=Path, help="the folder of UD English-EWT")
    add("text", type=Path, nargs="?", help="a folder of .txt files")
    add("work", type=Path, help="a folder for the output of each stage")
    add("--output", type=Path, default=BUNDLE, help="write here, and not over the bundled pipeline")
    add("--silver", type=Path, help="start from this labelled CoNLL-U, a file or a folder")
    add("--run", type=Path, help="bundle this model, or the best one of this training run")
    add("--transformer", default="FacebookAI/roberta-base", help="the teacher's pretrained model")
    add("--entities", default="en_core_web_trf", help='the pipeline that finds them; "" for none')
    add(
        "--exclude", type=Path, nargs="+", default=[], help="CoNLL-U to keep out of the silver data"
    )
    add("--lookups", type=Path, help="the folder that holds spacy_lookups_data, if not installed")
    add(
        "--lemma-text", type=Path, help="CoNLL-U whose lemmas to use, in place of the silver data's"
    )
    add("--held-out", type=Path, help="the teacher's parses of other text, to calibrate on")
    add("--teacher-dev", type=Path, help="its parses of the dev set, which --held-out needs")
    add("--document-words", type=int, default=650_000, help="the size of the generated documents")
    add("--max-steps", type=int, default=0, help="shorten the training of both models")
    add("--jobs", type=int, default=0, help="the processes that label; 0 for one a core")
    add("--gpu-id", type=int, default=-1, help="the GPU for the teacher")
    given = parser.parse_args(arguments)
    if bool(given.text) == bool(given.silver or given.run):
        parser.error("give TEXT_DIR, or else --silver or --run")
    if given.exclude and not given.text:
        parser.error("--exclude applies only to the text of TEXT_DIR")
    if bool(given.held_out) != bool(given.teacher_dev) or (given.held_out and given.text):
        parser.error("--held-out and --teacher-dev go together, and not with TEXT_DIR")
    return given


def check_paths(given: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail hours later."""
    labelled = [given.silver, given.lemma_text, given.held_out, given.teacher_dev, *given.exclude]
    inputs = [path for path in (given.treebank, given.text, given.run, *labelled) if path]
    for path in inputs:
        if not path.exists():
            raise InputError(f"{path} does not exist")
    if given.text:
        files_in(given.text, types_of("text"))
    output = given.output
    check_holds_no_input(output, [*inputs, given.work])
    is_unused = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    if not (is_unused or (output / "config.cfg").is_file()):
        raise InputError(f"{output} is not a pipeline: move it, or choose another --output")


def find_model(run: Path) -> Path:
    """Find the best model of a run, which may be unfinished, or take a model as it is."""
    unfinished = sorted(run.glob("model-unfinished-*"), key=lambda path: -path.stat().st_mtime)
    for folder in run, run / "model-best", *unfinished:
        if (folder / "config.cfg").is_file():
            return folder
    raise InputError(f"{run} is no pipeline, and holds none")


class Rebuild:
    """Each `make_` method is a stage, and returns what later stages need of it."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.given = given
        self.work = given.work
        self.corpus = given.work / "corpus"
        self.stages = Stages(given.work)

    def make_corpus(self) -> None:
        treebank = self.given.treebank
        with generating_folder(self.corpus, [treebank]) as draft:
            prepare_splits(treebank, find_files(treebank), draft)

    def make_tokenizer(self) -> ArcTokenizer:
        source, target = self.corpus / "train.conllu", self.work / "tokenizer"

        def make() -> None:
            with replacing(target) as draft:
                train_tokenizer(source, SPELLINGS).to_disk(draft)

        self.stages.run("tokenizer", target, [source, SPELLINGS], make)
        return ArcTokenizer(Vocab()).from_disk(target)

    def make_teacher(self) -> Path:
        given, folder = self.given, self.work / "teacher"
        config = CONFIG_FOLDER / "small-transformer.cfg"
        overrides = {
            "paths.transformer": given.transformer,
            "training.max_steps": given.max_steps or TEACHER_STEPS,
            "training.optimizer.pretrained_rate": TEACHER_RATE,
        }

        def make() -> None:
            if given.entities:
                load_recognizer(given.entities)  # or a missing one would be found hours later
            options = {"config": config, "overrides": overrides, "gpu_id": given.gpu_id}
            train(self.corpus, folder, lang="en", **options)

        self.stages.run("teacher", folder / "model-best", [self.corpus, config, overrides], make)
        return folder / "model-best"

    def make_labels(self, teacher: Path) -> Path:
        """Label the text with trees and entities, and gather the sentences that are fit to use."""
        given, target = self.given, self.work / "labelled.conllu"
        excluded = [self.corpus, *given.exclude]

        def make() -> None:
            choose_device(read_config(teacher / "config.cfg", {}), given.gpu_id)
            shards = self.work / "trees"
            label_trees(teacher, given.text, shards, given.jobs)
            if given.entities:
                label_entities(given.entities, shards, self.work / "entities", given.jobs)
                shards = self.work / "entities"
            with generating_file(target, excluded) as draft:
                write_silver(shards, excluded, draft)

        inputs = [teacher, given.text, Path(given.entities) if given.entities else None, *excluded]
        self.stages.run("labels", target, inputs, make)
        return target

    def make_silver(self, teacher: Path, labelled: Path) -> tuple[Path, TeacherLabels]:
        """Divide the labels into those to train on and those to calibrate on."""
        folder, dev = self.work / "silver", self.corpus / "dev.conllu"

        def make() -> None:
            with generating_folder(folder) as draft:
                hold_out(labelled, draft / "held-out.conllu", draft / "train.conllu")
                parse_corpus(dev, draft / "dev.conllu", model=teacher)

        self.stages.run("silver data", folder, [teacher, labelled, dev], make)
        labels = TeacherLabels(folder / "held-out.conllu", folder / "dev.conllu")
        return folder / "train.conllu", labels

    def make_documents(self, silver: Path, tokenizer: ArcTokenizer) -> Path:
        target, n_words = self.work / "documents.conllu", self.given.document_words

        def make() -> None:
            with generating_file(target, [silver]) as draft:
                write_documents(silver, tokenizer, draft, n_words)

        self.stages.run("documents", target, [silver, self.work / "tokenizer", n_words], make)
        return target

    def make_student(self, silver: Path, documents: Path) -> Path:
        folder, config = self.work / "student", CONFIG_FOLDER / "english.cfg"
        overrides = {"paths.silver": str(silver), "paths.documents": str(documents)}
        if self.given.max_steps:
            overrides["training.max_steps"] = self.given.max_steps

        def make() -> None:
            train(self.corpus, folder, config=config, overrides=overrides)

        inputs = [self.corpus, config, silver, documents, self.given.max_steps]
        self.stages.run("student", folder / "model-best", inputs, make)
        return folder / "model-best"


def main(arguments: list[str] | None = None) -> None:
    given = read_arguments(arguments)
    check_paths(given)
    lookups = find_lookups(given.lookups)
    model = find_model(given.run) if given.run else None
    rebuild = Rebuild(given)
    rebuild.make_corpus()
    tokenizer = rebuild.make_tokenizer()
    silver = given.silver
    labels = TeacherLabels(given.held_out, given.teacher_dev) if given.held_out else None
    if given.text:
        teacher = rebuild.make_teacher()
        silver, labels = rebuild.make_silver(teacher, rebuild.make_labels(teacher))
    model = model or rebuild.make_student(silver, rebuild.make_documents(silver, tokenizer))
    sources = Sources(lookups, given.lemma_text or silver)
    write_bundle(model, rebuild.corpus, tokenizer, sources, labels, given.output)
    print(f"{model} is bundled as {given.output}")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spacy_arcs").setLevel(logging.INFO)
    try:
        main()
    except InputError as error:
        sys.exit(f"Error: {error}")
