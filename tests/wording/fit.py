"""Fit the weights of the warning tier, and write words.txt and features.txt.

Usage: python -m tests.wording.fit FOLDER
Needs: pip install scikit-learn onnxruntime "tokenizers<1" huggingface_hub

FOLDER holds criteria/ and corpus/. Their text belongs to its authors, so labels.tsv names each
real criterion by a digest. examples.tsv holds invented ones. Both files are model-labelled.

The model is one logistic regression. A word's weight is its own coefficient plus a linear function
of its embedding, which gives a weight to words that no labelled row has.
"""

import hashlib
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer

from plangate.rules.wording import fitted, sieve, tokens, weights
from tests.wording.evaluate import HELD_OUT, read

HERE = Path(__file__).parent
ENCODER = "Xenova/all-MiniLM-L6-v2"
INVENTED_ROW = 0.3  # how much one counts beside a real one
WORD_SCALE = 1.5  # a larger one regularises the words less than the features
KEYS_A_LINE = 12
PIECES = re.compile(r'\n|\\n|</?\w+>|": "|(?<=[a-z]\.) ')

Row = tuple[str, str]  # a label and a criterion


def words(text: str) -> list[str]:
    return [word.decode() for word in sieve.rough_words(text)]


def digest(text: str) -> str:
    return hashlib.sha256(" ".join(words(text)).encode()).hexdigest()[:12]


def read_table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (HERE / name).read_text("utf-8").splitlines()]


def development(path: Path) -> list[dict[str, str]]:
    return [row for row in read(path) if row["repo"] not in HELD_OUT]


def real_texts(folder: Path) -> list[str]:
    """Return the pieces of the real plans, and then the unlabelled criteria."""
    files = [*folder.glob("corpus/gsd/**/*PLAN.md"), *folder.glob("corpus/taskmaster/**/*.json")]
    pieces = [piece for file in sorted(files) for piece in PIECES.split(file.read_text("utf-8"))]
    unlabelled = [row["text"] for row in development(folder / "criteria/unlabelled.jsonl")]
    return [piece.strip(' -*",') for piece in pieces] + unlabelled


def real_rows(folder: Path, texts: list[str]) -> list[Row]:
    by_digest = {digest(text): text for text in texts}
    rows = [(row["label"], row["text"]) for row in development(folder / "criteria/labelled.jsonl")]
    rows += [(label, by_digest[key]) for label, key in read_table("labels.tsv")]
    return [
        (label, text)
        for label, text in rows
        if label != "borderline" and sieve.is_short_prose(text, sieve.rough_words(text))
    ]


def embed(tokenizer: Tokenizer, vocabulary: list[str]) -> np.ndarray:
    """Return a vector for each word. Their mean is zero, as an unknown word's weight is."""
    session = InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    vectors = []
    for word in vocabulary:
        ids = np.array([tokenizer.encode(word).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = session.run(None, inputs)[0][0].sum(axis=0)
        vectors.append(vector / np.linalg.norm(vector))
    return np.array(vectors) - np.mean(vectors, axis=0)


def describe(text: str, *, invented: bool) -> dict[str, float]:
    """Invented rows get a second copy of each feature, which absorbs their own habits."""
    found = fitted.features(tokens.split(text).words) | {"always": 3}
    return found | {f"invented {name}": value for name, value in found.items() if invented}


def fit(
    real: list[Row], invented: list[Row], vocabulary: list[str], vectors: np.ndarray
) -> tuple[dict[str, float], dict[str, float]]:
    """Return the weights of the words and those of the features."""
    labels, texts = zip(*real, *invented, strict=True)
    is_invented = np.arange(len(texts)) >= len(real)
    counts = CountVectorizer(analyzer=words, vocabulary=vocabulary).transform(texts)
    bags = sparse.diags([WORD_SCALE * len(words(text)) ** -0.5 for text in texts]) @ counts
    names = DictVectorizer()
    shapes = names.fit_transform(
        describe(text, invented=flag) for text, flag in zip(texts, is_invented, strict=True)
    )
    model = LogisticRegression(fit_intercept=False, max_iter=2000, tol=1e-6).fit(
        sparse.hstack([bags, bags @ vectors, shapes]),
        np.array(labels) == "vague",
        sample_weight=np.where(is_invented, INVENTED_ROW, 1),
    )
    own, direction, shape = np.split(model.coef_[0], np.cumsum(vectors.shape))
    of_words = dict(zip(vocabulary, WORD_SCALE * (own + vectors @ direction), strict=True))
    of_features = dict(zip(names.feature_names_, shape, strict=True))
    of_features["always"] *= 3
    return of_words, {name: value for name, value in of_features.items() if " " not in name}


def write(name: str, table: dict[str, float], digits: int) -> None:
    groups = defaultdict(list)
    for key, weight in table.items():
        groups[round(float(weight), digits) + 0].append(key)
    lines = [
        f"{weight} {' '.join(keys[at : at + KEYS_A_LINE])}\n"
        for weight, keys in sorted(groups.items(), reverse=True)
        for at in range(0, len(keys), KEYS_A_LINE)
    ]
    Path(weights.FOLDER, f"{name}.txt").write_text("".join(lines), "ascii")


def main(folder: Path) -> None:
    texts = real_texts(folder)
    real = real_rows(folder, texts)
    invented = [(label, text) for label, text in read_table("examples.tsv")]
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    english = set(words(" ".join(texts))) & set(tokenizer.get_vocab())
    vocabulary = sorted(english.union(*(words(text) for _, text in real + invented)))
    of_words, of_features = fit(real, invented, vocabulary, embed(tokenizer, vocabulary))
    write("words", of_words, digits=1)
    write("features", of_features, digits=2)
    print(f"{len(real)} real rows, {len(invented)} invented, {len(vocabulary)} words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
