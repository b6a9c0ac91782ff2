"""Relation F1 from raw text, with the bundled pipeline and with its parser in two others.

    python benchmarks/relation_cases.py CASES.jsonl

Each line has a "text", and its "triples" of "subject", "predicate", "object" and "negated".
"""

import sys

import spacy
import srsly

import spacy_arcs

PREDICATES = ["buy", "purchase", "acquire", "sell", "own"]
REPLACED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]

pipelines = {"bundled": spacy_arcs.load()}
for name, options in ("blank:en", {}), ("en_core_web_sm", {"exclude": REPLACED}):
    pipelines[name] = spacy.load(name, **options)
    pipelines[name].add_pipe("arc_parser", source=spacy_arcs.load(), first=True)

for name, nlp in pipelines.items():
    right = total = 0
    for case in srsly.read_jsonl(sys.argv[1]):
        gold = {(t["subject"], t["predicate"], t["object"], t["negated"]) for t in case["triples"]}
        relations = spacy_arcs.extract_relations(nlp(case["text"]), PREDICATES)
        found = {(r.subject.text, r.predicate, r.object.text, r.negated) for r in relations}
        right, total = right + len(gold & found), total + len(gold) + len(found)
        if gold != found:
            print(f"  {case['text']}  missed {gold - found or ''}  wrong {found - gold or ''}")
    print(f"{name}: F1 {2 * right / total:.3f}")
