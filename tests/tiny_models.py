"""Tiny pretrained models, in the files that real ones have."""

import json

import numpy as np

TABLE = "encoder.embeddings.word_embeddings.weight"
LETTERS = "abcdefghijklmnopqrstuvwxyzAIOPRT.,"
# Each grows from its first letter, so that BPE can build it.
STARTS = ["po", "por", "port", "il", "va", "ma", "mai", "mais", "Pa", "Par", "да", "дам"]
ENDINGS = ["on", "ons"]
CARD = "---\nlanguage: fr\nlicense: apache-2.0\n---\n\n# Tiny\n"


def unigram():
    letters = [*LETTERS, *"дам"]
    pieces = ["<unk>", "▁", *letters, *ENDINGS, *(f"▁{text}" for text in [*letters, *STARTS])]
    vocab = [[piece, -1 - place / 1000] for place, piece in enumerate(pieces)]
    marking = {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True}
    steps = {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, marking]}
    return pieces, steps, {"unk_id": 0, "vocab": vocab}


def word_piece():
    letters = [*LETTERS, *"дам"]
    pieces = ["[UNK]", *letters, *STARTS, *(f"##{text}" for text in [*letters, *ENDINGS])]
    model = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": _numbered(pieces)}
    return pieces, {"type": "BertPreTokenizer"}, model | {"max_input_chars_per_word": 100}


def byte_pairs():
    hidden = [*range(33), *range(127, 161), 173]
    shown = [chr(256 + hidden.index(byte) if byte in hidden else byte) for byte in range(256)]
    pieces, merges = list(shown), []
    for text in [*(f" {start}" for start in STARTS), *ENDINGS]:
        spelling = "".join(shown[byte] for byte in text.encode())
        for end in range(2, len(spelling) + 1):
            if spelling[:end] not in pieces:
                pieces.append(spelling[:end])
                merges.append(f"{spelling[: end - 1]} {spelling[end - 1]}")
    steps = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    return pieces, steps, {"type": "BPE", "vocab": _numbered(pieces), "merges": merges}


def _numbered(pieces):
    return {piece: place for place, piece in enumerate(pieces)}


def write_tensors(path, tensors, dtype="F32"):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, array in tensors.items():
        forms = {"F32": array, "F16": array.astype("<f2"), "BF16": array.view("<u2")[:, 1::2]}
        raw = forms[dtype].tobytes()
        offsets = [len(data), len(data) + len(raw)]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += raw
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def write_model(folder, kind=unigram, *, dtype="F32", sharded=False, subfolder=""):
    """Write a model, and return its input embeddings, which every `dtype` holds exactly."""
    pieces, pre_tokenizer, model = kind()
    files = folder / subfolder
    files.mkdir(parents=True)
    (folder / "README.md").write_text(CARD)
    if subfolder:
        (folder / "modules.json").write_text(json.dumps([{"path": subfolder}]))
    padding = {"strategy": {"Fixed": 8}, "direction": "Right", "pad_to_multiple_of": None}
    padding |= {"pad_id": 5, "pad_type_id": 0, "pad_token": pieces[5]}
    spec = {"version": "1.0", "padding": padding, "pre_tokenizer": pre_tokenizer, "model": model}
    (files / "tokenizer.json").write_text(json.dumps(spec))
    table = (np.random.default_rng(0).integers(-64, 64, (len(pieces), 12)) / 64).astype("<f4")
    others = {"encoder.embeddings.position_embeddings.weight": np.ones((9000, 12), "<f4")}
    if sharded:
        write_tensors(files / "first.safetensors", others, dtype)
        write_tensors(files / "second.safetensors", {TABLE: table}, dtype)
        shard_of = dict.fromkeys(others, "first.safetensors") | {TABLE: "second.safetensors"}
        (files / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shard_of}))
    else:
        write_tensors(files / "model.safetensors", others | {TABLE: table}, dtype)
    return table
