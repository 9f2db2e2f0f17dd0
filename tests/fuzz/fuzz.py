"""Coverage-guided fuzzing, outside CI: `python tests/fuzz/fuzz.py text|claims|latex|certificates [libFuzzer options]`.

A reader may only succeed or raise `InputError`. A certificate may only be rejected or give the true verdict.
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["derivations"]):
    from derivations.audit.encoding import decode, encode
    from derivations.errors import InputError
    from derivations.kernel.claims import RejectedError
    from derivations.printing import show
    from derivations.readers.claim_files import count_claims
    from derivations.readers.documents import read_document
    from derivations.readers.text import Reader
    from derivations.search.decide import decide, replayed

SCRATCH = tempfile.TemporaryDirectory()
KINDS = {"x": "real", "y": "real", "n": "integer", "a": "sequence", "i": "index"}

# Hypotheses, a true claim, and a false one so like it that a certificate for either nearly fits the other.
PAIRS = [
    (["x > 0"], "log(x) <= x - 1", "log(x) < x - 1"),
    (["x >= 0", "y >= 0"], "sqrt(x + y) <= sqrt(x) + sqrt(y)", "sqrt(x + y) < sqrt(x) + sqrt(y)"),
    (["n >= 1", "a[i] >= 0"], "Sum(a[i], (i, 1, n)) >= 0", "Sum(a[i], (i, 1, n)) > 0"),
    (["n >= 0"], "2**n >= n + 1", "2**n > n + 1"),
    (["x >= 0"], "log(1 + x) >= x - x**2/2", "log(1 + x) >= x - x**2/3"),
    (["0 <= x < 1"], "Sum(x**i, (i, 0, oo)) >= 1", "Sum(x**i, (i, 0, oo)) <= 1"),
    ([], "Max(x, -x) >= Abs(x)/2", "Min(x, 1/2) == x/x"),
]
CASES = [
    (Reader(KINDS).claim(text, given), verdict)
    for given, *texts in PAIRS
    for text, verdict in zip(texts, ("proved", "refuted"), strict=True)
]


def text(data):
    try:
        printed = show(Reader().relation(data.decode(errors="replace")))
    except InputError:
        return
    try:
        Reader().relation(printed)
    except InputError as error:
        assert "at most" in str(error), printed  # Printing may add brackets or digits, and so pass a limit.


def claims(data):
    path = Path(SCRATCH.name, "claims.jsonl")
    path.write_bytes(data)
    with suppress(InputError):
        count_claims(path)


def latex(data):
    for name in ("paper.tex", "paper.md"):
        path = Path(SCRATCH.name, name)
        path.write_bytes(data)
        with suppress(InputError):
            read_document(path)


def certificates(data):
    try:
        certificate = decode(data.decode())
    except ValueError:
        return
    for claim, verdict in CASES:
        with suppress(RejectedError):
            assert replayed(claim, certificate).verdict == verdict, claim


def seeds(target):
    if target is certificates:
        return [encode(decide(claim).certificate) for claim, _ in CASES]
    if target is latex:
        documents = (Path(__file__).parents[1] / "readers/documents/samples").iterdir()
        return [part for path in sorted(documents) for part in path.read_text("utf-8").split("\n\n")]
    if target is claims:
        return [json.dumps({"id": "a", "vars": KINDS, "given": given, "claim": true}) for given, true, _ in PAIRS]
    return [true for _, true, _ in PAIRS] + ["Product(1e-3^-j, (j, 1, k), (k, 1, 2)) < ∞", "log(E, 2) ≠ π·x'"]


if __name__ == "__main__":
    target = {target.__name__: target for target in (text, claims, latex, certificates)}[sys.argv[1]]
    corpus = Path(SCRATCH.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds(target)):
        (corpus / str(number)).write_text(seed, "utf-8")
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", *sys.argv[2:]], target)
    atheris.Fuzz()
