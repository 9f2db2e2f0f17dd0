import gzip
import io
import json
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from derivations import check
from derivations.errors import InputError
from derivations.readers.files import archives, sources
from derivations.readers.manuscripts import is_manuscript, read_manuscript
from derivations.readers.tex.tokens import FAULT

BODY = "\\documentclass{article}\n\\begin{document}\n%s\n\\end{document}\n"
PAPER = {"article.tex": r"\def\two{2}" + BODY % r"\input{sec/a}", "sec/a.tex": "Now\n\\[ 1 < \\two \\]"}


def as_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def as_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def as_tar(path, files):
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
        for name, text in files.items():
            entry = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def signs(path):
    return [token[1:] for token in read_manuscript(path).tokens if token.text == "<"]


def faults(path):
    return [token.text.removeprefix(FAULT) for token in read_manuscript(path).tokens if token.text.startswith(FAULT)]


@pytest.mark.parametrize(
    ("name", "pack"),
    [("p", as_folder), ("p.zip", as_zip), ("p.tar.gz", as_tar), ("p.tgz", as_tar), ("p.gz", as_tar), ("p.tar", as_tar)],
)
def test_a_paper_in_each_wrapping(tmp_path, name, pack):
    path = pack(tmp_path / name, PAPER)
    assert is_manuscript(path)
    assert signs(path) == [(str(path / "sec/a.tex"), 2, 6)]
    assert read_manuscript(path).sources == {str(path / name): text for name, text in PAPER.items()}
    assert [result.verdict for result in check(path, cache=False, jobs=1).results] == ["proved"]
    assert os.listdir(tmp_path) == [name]


def test_a_lone_gzipped_file(tmp_path):
    path = tmp_path / "2401.00001.gz"
    path.write_bytes(gzip.compress(b"% caf\xe9\r\n$1 < 2$"))
    assert signs(path) == [(str(path / "2401.00001.tex"), 2, 4)]


@pytest.mark.parametrize(
    ("others", "root"),
    [
        ({"old/draft.tex": BODY}, "a.tex"),
        ({"figure.tex": r"\documentclass[tikz]{standalone}\begin{document}"}, "a.tex"),
        ({"part.tex": r"\documentclass[a.tex]{subfiles}\begin{document}"}, "a.tex"),
        ({"macros.tex": r"% \documentclass{article}"}, "a.tex"),
        ({"README.md": "", "notes.md": "", "__MACOSX/._a.tex": ""}, "a.tex"),
        ({"main.tex": BODY}, "main.tex"),
        ({"b.tex": r"\documentclass{book}\input{a}"}, "b.tex"),
        ({"b.tex": BODY, "00README.XXX": "b.tex toplevelfile"}, "b.tex"),
        ({"b.tex": BODY, "00README.json": '{"sources": [{"usage": "toplevel", "filename": "b.tex"}]}'}, "b.tex"),
    ],
)
def test_finds_the_root(tmp_path, others, root):
    path = as_zip(tmp_path / "p.zip", {"a.tex": BODY, **others})
    assert next(iter(read_manuscript(path).sources)) == str(path / root)


def test_a_folder_of_markdown(tmp_path):
    as_folder(tmp_path, {"README.md": "$0 < 1$", "notes.qmd": "$1 < 2$", "macros.tex": ""})
    assert signs(tmp_path) == [(str(tmp_path / "notes.qmd"), 1, 4)]


def test_of_several_documents_one_must_be_named(tmp_path):
    path = as_zip(tmp_path / "p.zip", {"a.tex": BODY % "", "b.tex": BODY % "<"})
    with pytest.raises(InputError, match=r"several documents.*p.zip/a.tex, .*p.zip/b.tex"):
        read_manuscript(path)
    assert signs(path / "b.tex") == [(str(path / "b.tex"), 3, 1)]
    with pytest.raises(InputError, match="no such file in the archive"):
        read_manuscript(path / "c.tex")


def test_a_collection_keeps_its_name_beside_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(as_folder(tmp_path, {"classical/a.tex": r"\[ 1 < 2 \]"}))
    assert [result.verdict for result in check("./classical", cache=False, jobs=1).results] == ["proved"]
    with pytest.raises(InputError, match="absent"):
        check("classical:absent")


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_input_cannot_leave_an_archive(tmp_path, pack):
    outside = as_folder(tmp_path, {"outside.tex": "<"}) / "outside.tex"
    main = BODY % rf"\input{{../outside}} \input{{{outside}}} \input{{link}} \input{{../up}} \input{{sec/../in}}"
    if pack is as_zip:
        link, path = zipfile.ZipInfo("link.tex"), tmp_path / "p.zip"
        link.external_attr = 0o120777 << 16
    else:
        link, path = tarfile.TarInfo("link.tex"), tmp_path / "p.tgz"
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
    pack(path, {"main.tex": main, "../up.tex": "<", "in.tex": "<", link: str(outside) * (pack is as_zip)})
    assert signs(path) == [(str(path / "in.tex"), 1, 1)]
    assert ["was not found" in fault for fault in faults(path)] == [True] * 4
    assert not (tmp_path / "up.tex").exists()


@pytest.mark.parametrize(("name", "pack"), [("p.zip", as_zip), ("p.tgz", as_tar)])
@pytest.mark.parametrize("files", [{"a.tex": "0" * 60_000, "b.png": "0" * 60_000}, dict.fromkeys("abcd", "")])
def test_an_archive_has_limits(tmp_path, monkeypatch, name, pack, files):
    monkeypatch.setattr(archives, "LARGEST_ARCHIVE", 100_000)
    monkeypatch.setattr(archives, "MOST_MEMBERS", 3)
    with pytest.raises(InputError, match="an archive may have at most"):
        read_manuscript(pack(tmp_path / name, files))


def test_a_file_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_FILE", 10)
    with pytest.raises(InputError, match="at most 10 bytes"):
        read_manuscript(as_folder(tmp_path, {"a.tex": "x" * 11}) / "a.tex")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.zip", b"text", "cannot be unpacked"),
        ("p.tar.gz", b"<html>", "neither a gzip nor a tar"),
        ("p.gz", gzip.compress(b"x" * 99)[:-9], "cannot be unpacked"),
        ("p.gz", gzip.compress(b"%PDF-1.5"), "not its LaTeX source"),
        ("p.zip", b"PK\5\6" + bytes(18), "holds no LaTeX or Markdown"),
        ("p.tex", "text".encode("utf-16"), "save the file as UTF-8"),
        ("p.ipynb", b'{\n"cells": [,]}', r"p.ipynb:2:11: this is no notebook"),
        ("p.ipynb", b'{"worksheets": []}', "format 4"),
        ("p.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "format 4"),
        ("p.docx", b"", "a document is a .tex"),
    ],
    ids=range(10),
)
def test_what_is_no_document(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_manuscript(tmp_path / name)


def test_a_missing_file():
    with pytest.raises(InputError, match="no such file"):
        read_manuscript(Path("absent.zip"))


CELLS = [
    {"cell_type": "markdown", "source": ['A "quote": $\\def\\two{2}$\n', "```"]},
    {"cell_type": "code", "source": ["# $0 < 0$"], "outputs": []},
    {"cell_type": "markdown", "source": []},
    {"cell_type": "markdown", "source": ["Then\n", "$$\\frac12 < \\two$$"]},
]


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook(tmp_path, indent):
    path = tmp_path / "n.ipynb"
    path.write_text(json.dumps({"cells": CELLS}, indent=indent))
    ((file, line, column),) = signs(path)
    assert read_manuscript(path).sources[file].split("\n")[line - 1][column - 1 :] == r"< \two$$"
    assert not indent or "frac12 <" in path.read_text().split("\n")[line - 1]
    assert [result.verdict for result in check(path, cache=False, jobs=1).results] == ["proved"]
