title: "From a treebank to an installed pipeline"
description: >
  `spacy project run all` converts a treebank, trains `arc_parser`, evaluates it and builds a wheel.
  To set a var, name the folder first: `spacy project run all . --vars.treebank UD_French-Sequoia`.

vars:
  # "sample", a folder of CoNLL-U files, or the name of a UD treebank, such as UD_French-Sequoia.
  treebank: "sample"
  # The release of a UD treebank. The r keeps 2.10 from being read as 2.1.
  release: "r2.16"
  mirror: "https://github.com/UniversalDependencies"
  # Empty for the prefix of the treebank's file names.
  lang: ""
  # default, accurate, transformer, or a file.
  config: "default"
  # A spaCy pipeline whose static vectors to use.
  vectors: ""
  # 0 leaves it to the config.
  max_steps: 0
  gpu_id: -1
  # The package is called LANG_NAME.
  name: "arcs"
  version: "0.0.1"

workflows:
  all: [prepare, convert, train, evaluate, package]

commands:
  # With no outputs listed, this always runs. The other steps see by its files what has changed.
  - name: prepare
    help: "Put the treebank in assets/treebank, and the config in assets/config.cfg."
    script:
      - >-
        python -m spacy_arcs step prepare "--treebank=${vars.treebank}" "--release=${vars.release}"
        "--mirror=${vars.mirror}" "--lang=${vars.lang}" "--config=${vars.config}"
        "--vectors=${vars.vectors}" --max-steps=${vars.max_steps}

  - name: convert
    help: "Check the treebank, and write each split as .conllu and .spacy."
    script: ["python -m spacy_arcs step convert"]
    deps: [assets/treebank]
    outputs: [corpus]

  - name: train
    help: "Train, keeping the best model by dev LAS."
    script:
      - "python -m spacy_arcs train corpus training --config assets/config.cfg --gpu-id=${vars.gpu_id}"
    deps: [corpus, assets/config.cfg]
    outputs: [training/model-best, training/history.json]

  - name: evaluate
    help: "Score the model from gold words and from raw text, and plot its learning curve."
    script: ["python -m spacy_arcs step evaluate --gpu-id=${vars.gpu_id}"]
    deps: [corpus, training/model-best, training/history.json]
    outputs: [metrics/scores.json, metrics/learning-curve.svg]

  - name: package
    help: "Build a wheel in packages/."
    script: ['python -m spacy_arcs step package "--name=${vars.name}" "--version=${vars.version}"']
    deps: [training/model-best]
    outputs: [packages]
