"""The manual's API page has every public name and no other, each with its true signature."""

import configparser
import inspect
import re
from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from support import PROJECT

import spacy_arcs

# Members that other parts of the package use, and that users should not.
INTERNAL = {
    "`arc_parser`": {"curriculum", "disabled_heads", "inventory", "predict_ranks"},
    "`arc_relations`": {"extract_each", "patterns", "selection", "word_changes"},
    "The tokenizer": {"cutter"},
}


def listed(heading):
    """Return the code that opens each item in a section of the page."""
    page = (PROJECT / "docs/api.md").read_text("utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return set(re.findall(r"^- `(.*?)`", section, re.MULTILINE))


def signature(name, function):
    """Write a signature as the page does, without its types."""
    parameters = inspect.signature(function).parameters.values()
    untyped = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    return name + re.sub(r"<class '(\w+)'>", r"\1", str(inspect.Signature(untyped)))


def entry(owner, name):
    member = getattr(owner, name)
    return signature(name, member) if inspect.isroutine(member) else name


def own_members(instance):
    """Name the public members, but for those that come unchanged from spaCy or from `tuple`."""
    names = {name for name in dir(instance) if not name.startswith("_")}
    for base in TrainablePipe, tuple:
        if isinstance(instance, base):
            names -= set(dir(base)) - set(vars(type(instance)))
    return names


def entry_points():
    """Map each name that spaCy can look up to its group and its function."""
    setup = configparser.ConfigParser()
    setup.read(PROJECT / "setup.cfg")
    found = {}
    for group, lines in setup["options.entry_points"].items():
        for name, target in re.findall(r"(\S+) = (\S+)", lines):
            if group != "console_scripts":
                found[name] = group, resolve_name(target)
    return found


@pytest.fixture(scope="module")
def instances():
    """Map each heading to an object of the kind that its section describes."""
    nlp = spacy_arcs.load()
    extractor = nlp.add_pipe("arc_relations")
    doc = nlp("Veltrix bought Quorna in May.")
    (relation,) = doc._.relations
    (trace,) = spacy_arcs.trace(doc)
    return {
        "`arc_parser`": nlp.get_pipe("arc_parser"),
        "`arc_relations`": extractor,
        "The tokenizer": nlp.tokenizer,
        "`Relation`": relation,
        "`Oblique`": relation.obliques[0],
        "`Parse`": spacy_arcs.k_best(nlp, doc)[0][0],
        "`Trace`": trace,
        "`Step`": trace.steps[0],
        "`Page`": spacy_arcs.draw(doc),
    }


def test_the_package():
    assert listed("`spacy_arcs`") == {entry(spacy_arcs, name) for name in spacy_arcs.__all__}


@pytest.mark.parametrize("name", ["parse_corpus", "extract_corpus_relations"])
def test_corpus_options(name):
    (options,) = get_args(get_type_hints(getattr(spacy_arcs, name))["options"])
    assert listed("Corpus options") == set(options.__annotations__)


def test_members(instances):
    found = {}
    for heading, instance in instances.items():
        names = own_members(instance) - INTERNAL.get(heading, set())
        found[heading] = {entry(instance, name) for name in names}
    assert {heading: listed(heading) for heading in instances} == found


def test_extensions():
    found = set()
    for module in PROJECT.glob("spacy_arcs/**/*.py"):
        calls = re.findall(r'(\w+)\.set_extension\(\s*"(\w+)"', module.read_text("utf-8"))
        found |= {f"{owner.lower()}._.{name}" for owner, name in calls}
    assert listed("Extensions") == found


def test_factories():
    found = set()
    for name, (group, function) in entry_points().items():
        if group != "spacy_factories":
            continue
        defaults = Language.get_factory_meta(name).default_config
        assert set(defaults) == set(inspect.signature(function).parameters) - {"nlp", "name"}
        settings = [
            key if isinstance(value, dict) else f"{key}={value!r}"
            for key, value in defaults.items()
        ]
        found.add(f"{name}({', '.join(settings)})")
    assert listed("Factories") == found


def test_registry_names():
    assert listed("Registry names") == {
        signature(name, function)
        for name, (group, function) in entry_points().items()
        if group != "spacy_factories"
    }
