title: "From a treebank to an installed pipeline"
description: >
  `spacy project run all` converts a treebank, trains `arc_parser`, evaluates it and builds a wheel.
  `spacy project run distill` trains on your raw text too, labelled by a transformer.
  To set a var, name the folder first: `spacy project run all . --vars.treebank UD_French-Sequoia`.

vars:
  # "sample", a folder of CoNLL-U files, or the name of a UD treebank, such as UD_French-Sequoia.
  treebank: "sample"
  # The release of a UD treebank. The r keeps 2.10 from being read as 2.1.
  release: "r2.18"
  mirror: "https://github.com/UniversalDependencies"
  # Empty for the prefix of the treebank's file names.
  lang: ""
  # default, accurate, english, transformer, a classic parser such as biaffine, or a file.
  config: "default"
  # A pretrained model, such as FacebookAI/xlm-roberta-base, or a spaCy pipeline with vectors.
  vectors: ""
  # A file of words, or of forms and their lemmas, that improves the lemmas.
  lexicon: ""
  # 0 leaves it to the config.
  max_steps: 0
  gpu_id: -1
  # The next six are for `distill`. This one is a text file, or a folder of .txt files.
  raw_text: "raw"
  # The teacher's config. Empty for small-transformer, or with a GPU, for transformer.
  teacher: ""
  # The teacher's pretrained model. Empty for that of its config.
  transformer: ""
  # A spaCy pipeline, such as en_core_web_trf, that adds entities to the labelled text.
  entities: ""
  # A CoNLL-U file, or a folder of them, whose sentences are kept out of the labelled text.
  exclude: ""
  # The processes that label. 0 for one a core, as far as memory allows.
  jobs: 0
  # The package is called LANG_NAME.
  name: "arcs"
  version: "0.0.1"

workflows:
  all: [prepare, convert, train, evaluate, package]
  distill: [prepare, prepare-teacher, convert, train-teacher, label, train-student, evaluate, package]

# A quoted value is an argument of its own: on Windows it reaches the step with its quotes.
commands:
  # With no outputs listed, this always runs. The other steps see by its files what has changed.
  - name: prepare
    help: "Put the treebank in assets/treebank, and the config in assets/config.cfg."
    script:
      - >-
        python -m spacy_arcs step prepare --treebank "${vars.treebank}" --release "${vars.release}"
        --mirror "${vars.mirror}" --lang "${vars.lang}" --config "${vars.config}"
        --vectors "${vars.vectors}" --lexicon "${vars.lexicon}" --max-steps=${vars.max_steps}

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

  - name: prepare-teacher
    help: "Check what labelling needs, and put the teacher's config in assets/teacher.cfg."
    script:
      - >-
        python -m spacy_arcs step prepare-teacher --config "${vars.teacher}" --lang "${vars.lang}"
        --transformer "${vars.transformer}" --max-steps=${vars.max_steps}
        --raw-text "${vars.raw_text}" --entities "${vars.entities}" --exclude "${vars.exclude}"
        --gpu-id=${vars.gpu_id}
    deps: [assets/treebank]

  - name: train-teacher
    help: "Train the teacher on the treebank."
    script:
      - "python -m spacy_arcs train corpus teacher --config assets/teacher.cfg --gpu-id=${vars.gpu_id}"
    deps: [corpus, assets/teacher.cfg]
    outputs: [teacher/model-best]

  # Its shards are no outputs. They outlast a run that is stopped, and the next run goes on from them.
  - name: label
    help: "Have the teacher parse the raw text, and add any entities."
    script:
      - >-
        python -m spacy_arcs step label --raw-text "${vars.raw_text}" --entities "${vars.entities}"
        --exclude "${vars.exclude}" --jobs=${vars.jobs} --gpu-id=${vars.gpu_id}
    deps: [corpus, teacher/model-best, assets/labelling.json, "${vars.raw_text}"]
    outputs: [teacher/silver.conllu]

  - name: train-student
    help: "Train on the treebank and the labelled text."
    script:
      - >-
        python -m spacy_arcs train corpus training --config assets/config.cfg
        --paths.silver teacher/silver.conllu --gpu-id=${vars.gpu_id}
    deps: [corpus, assets/config.cfg, teacher/silver.conllu]
    outputs: [training/model-best, training/history.json]

  - name: evaluate
    help: "Score the model from gold words and from raw text, and plot its learning curve."
    script: ["python -m spacy_arcs step evaluate --gpu-id=${vars.gpu_id}"]
    deps: [corpus, training/model-best, training/history.json]
    outputs: [metrics/scores.json, metrics/learning-curve.svg]

  - name: package
    help: "Build a wheel in packages/."
    script:
      - >-
        python -m spacy_arcs step package --name "${vars.name}" --version "${vars.version}"
        --gpu-id=${vars.gpu_id}
    deps: [corpus, training/model-best]
    outputs: [packages]
