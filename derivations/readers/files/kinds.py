"""The kinds of document, by their suffixes in lower case."""

from __future__ import annotations

import os
from pathlib import Path

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
NOTEBOOK = ".ipynb"
ARCHIVES = (".zip", ".gz", ".tgz", ".tar")
DOCUMENTS = "a .tex, .md, .markdown, .qmd, .Rmd or .ipynb file, or a folder, .zip, .tar.gz or .gz of sources"


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in (".tex", *MARKDOWN, NOTEBOOK, *ARCHIVES) or os.path.isdir(path)
