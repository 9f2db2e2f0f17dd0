import re

import pytest

from derivations.readers.manuscripts import read_manuscript


@pytest.fixture
def tokens_of(tmp_path):
    """The tokens of a document, given its text and those of the files beside it."""

    def tokens_of(source, files=(), name="paper.tex"):
        for file, text in {name: source, **dict(files)}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_manuscript(tmp_path / name).tokens

    return tokens_of


@pytest.fixture
def expanded(tokens_of):
    """The same as text without spaces, with `!` for each fault."""

    def expanded(*arguments, **options):
        texts = (
            re.sub(r"^%fault .*|^\\par$", lambda m: "!" * ("%" in m[0]), t.text)
            for t in tokens_of(*arguments, **options)
        )
        return "".join(texts).replace(" ", "")

    return expanded
