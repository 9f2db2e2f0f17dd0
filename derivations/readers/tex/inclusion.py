r"""The files that a document reads: `\input` and its kin, packages, classes, and the preamble that a fragment names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from derivations.errors import InputError
from derivations.readers.files.sources import Sources
from derivations.readers.tex.engine import Engine
from derivations.readers.tex.macros import THEOREM, Command, Origin
from derivations.readers.tex.tokens import DIRECTIVE, FAULT, SPACE, Token, Tokens, tokenise

DEEPEST_INCLUSION = 30
DEFINITIONS = r"\input@definitions"  # takes the definitions of a file, if there is such a file
_WITHOUT_STEPS = re.compile(  # what a run of TeX or a drawing program makes, and what comes with TeX
    r".*\.(bbl|aux|toc|ind|gls|nls|pgf|tikz|(pdf|eps|ps)_tex|p(df|s)tex_t)"
    r"|(xy|xypic|epsf|psfig|glyphtounicode|amssym|pdfcolor|insbox|ushyphex|supp-pdf)(\.(tex|def|sty))?"
)
_END = DIRECTIVE.strip()
_MAGIC_ROOT = re.compile(r"^%+ *! *TeX +root *= *(.*\S)", re.IGNORECASE | re.MULTILINE)


class _File(NamedTuple):
    name: str
    folders: tuple[str, ...]  # in which its `\input`s are sought; the first is that of the latest `\import`
    is_silent: bool = False  # only its definitions are wanted


class _Reached(Exception):
    """A main file, read for its definitions, has come to the fragment that asked for them."""


class Inclusion:
    def __init__(self, tex: Engine, sources: Sources, tokens_of: Callable[[str], Tokens]) -> None:
        self.tex, self.sources, self.tokens_of = tex, sources, tokens_of
        self.open: list[_File] = []
        self.seen: set[str] = set()  # files, and packages
        self.preamble: int | None = None  # where it begins in the output
        tex.provide("input include @input subfile subfileinclude includestandalone", self.input)
        tex.provide("import inputfrom includefrom subimport subinputfrom subincludefrom", self.import_)
        tex.provide("IfFileExists InputIfFileExists", self.if_exists)
        tex.provide("usepackage RequirePackage RequirePackageWithOptions require", self.packages)
        tex.provide("documentclass documentstyle LoadClass LoadClassWithOptions", self.document_class)
        tex.provide(DEFINITIONS[1:], lambda token: self.definitions(tex.text(), token))
        tex.provide("begin{document}", self.begin_document)
        tex.provide("endinput end{document}", self.end)
        tex.families.append((DIRECTIVE, Command("", self.directive)))

    def read_root(self, root: str) -> None:
        tokens = self.tokens_of(root)
        self.open.append(_File(root, (os.path.dirname(root),)))
        self.library("latex")
        magic = _MAGIC_ROOT.search(self.sources.texts[root][:1000])
        if magic and not any(token.text == r"\documentclass" for token in tokens):
            self.main_file(magic[1], Token("", root, 1, 1))
        self.tex.read(tokens)

    def library(self, name: str) -> None:
        outer, self.tex.origin, start = self.tex.origin, Origin.LIBRARY, len(self.tex.output)
        self.tex.read(_library().get(name, ()))
        self.tex.origin = outer
        del self.tex.output[start:]

    def find(self, *names: str) -> str | None:
        return next(filter(self.sources.has, self.places(*names)), None)

    def places(self, *names: str) -> Iterator[str]:
        for folder in (*self.open[-1].folders, os.path.dirname(self.open[-1].name)):
            yield from (os.path.normpath(os.path.join(folder, name)) for name in names)

    def include(self, name: str, token: Token, folder: str | None = None, is_silent: bool = False) -> None:
        tex, outer, identity = self.tex, self.open[-1], self.sources.identity(name)
        opened = [self.sources.identity(file.name) for file in self.open]
        if identity == opened[0] and outer.is_silent:
            raise _Reached
        if identity in opened:
            circle = [os.path.basename(file.name) for file in self.open[opened.index(identity) :]]
            return tex.fault(rf"circular \input: {' → '.join([*circle, circle[0]])}", token)
        if len(opened) > DEEPEST_INCLUSION:
            return tex.fault(f"files may include one another at most {DEEPEST_INCLUSION} deep", token)
        try:
            tokens = self.tokens_of(name)
        except InputError as error:
            return tex.fault(f"the file `{os.path.basename(name)}` was not read: {error.message}", token)
        tex.charge(len(tokens) + 100 if identity in self.seen else 0, token)
        self.seen.add(identity)
        folders = outer.folders if folder is None else (folder, *outer.folders)
        self.open.append(_File(name, folders, is_silent or outer.is_silent))
        origin, start, depth = tex.origin, len(tex.output), (len(tex.groups), len(tex.conditions))
        tex.origin = Origin.STYLE if name.endswith((".sty", ".cls")) else origin
        try:
            tex.read(tokens)
        except _Reached:
            if outer.is_silent:
                raise
        finally:
            self.open.pop()
            tex.origin = origin
        if is_silent:
            tex.output[start:] = [token for token in tex.output[start:] if token.text.startswith(THEOREM)]
            del tex.groups[depth[0] :], tex.conditions[depth[1] :]
        return None

    def follow(self, name: str, token: Token, found: str | None, folder: str | None = None) -> None:
        if _WITHOUT_STEPS.fullmatch(name):
            return
        if found:
            self.include(found, token, folder, is_silent=found.endswith(".sty"))
        else:
            self.tex.fault(f"the file `{name}` was not found, so it was not read", token)

    def input(self, token: Token) -> None:
        stream = self.tex.stream
        stream.optional()
        if stream.peek() == "{":
            written = stream.argument()
        else:
            written = [stream.word()]
            while stream and re.fullmatch(r"[\w./-]", stream.waiting[-1].text):
                written.append(stream.pop())
        name = self.tex.text(written).replace('"', "").replace(r"\_", "_")
        found = self.find(f"{name}.tex", name)
        self.follow(name, token, found, os.path.dirname(found) if found and "subfile" in token.text else None)

    def import_(self, token: Token) -> None:
        self.tex.stream.take("*")
        folder, name = self.tex.text(), self.tex.text()
        bases = self.open[-1].folders
        for base in bases if token.text.startswith(r"\sub") else reversed(bases):
            inner = os.path.join(base, folder)
            paths = (os.path.normpath(os.path.join(inner, file)) for file in (f"{name}.tex", name))
            if found := next(filter(self.sources.has, paths), None):
                break
        self.follow(os.path.join(folder, name), token, found, inner)

    def if_exists(self, token: Token) -> None:
        name, yes, no = self.tex.text(), self.tex.stream.argument(), self.tex.stream.argument()
        if token.text == r"\InputIfFileExists":
            yes += [token.respelt(r"\input"), *token.braced([*map(token.respelt, name)])]
        is_installed = token.text == r"\IfFileExists" and name.endswith((".sty", ".cls"))
        self.tex.push(yes if is_installed or self.find(f"{name}.tex", name) else no, token)

    def packages(self, token: Token) -> None:
        self.tex.stream.optional()
        names = self.tex.text().replace(r"\par", "").split(",")
        self.tex.stream.optional()
        for name in map(str.strip, names):
            self.load(name, ".sty", token)

    def load(self, name: str, suffix: str, token: Token) -> None:
        if name + suffix in self.seen:
            return
        self.seen.add(name + suffix)
        if name in _library():
            self.library(name)
        elif found := self.find(name + suffix):
            self.include(found, token, is_silent=True)

    def document_class(self, token: Token) -> None:
        options, name = self.tex.text(self.tex.stream.optional() or ()), self.tex.text()
        if token.text.startswith(r"\document"):
            self.preamble = len(self.tex.output)
        if name != "subfiles":
            self.load(name, ".cls", token)
        elif len(self.open) == 1 and not self.main_file(options, token):
            self.follow(options, token, None)

    def definitions(self, name: str, token: Token) -> str | None:
        if found := self.find(f"{name}.tex", name):
            self.include(found, token, os.path.dirname(found), is_silent=True)
        return found

    def main_file(self, name: str, token: Token) -> str | None:
        r"""Its folder is where TeX runs, so a fragment's `\input`s start from there too."""
        if found := self.definitions(name, token):
            self.open[-1] = self.open[-1]._replace(folders=(*self.open[-1].folders, os.path.dirname(found)))
        return found

    def begin_document(self, token: Token) -> None:
        """A preamble prints nothing, and what we do not know of it is no prose."""
        output, kept, is_directive = self.tex.output, [], False
        self.tex.groups.pop()
        if self.preamble is not None:
            for earlier in output[self.preamble :]:
                if is_directive or earlier.text.startswith((THEOREM, FAULT, DIRECTIVE)):
                    kept.append(earlier)
                    is_directive = earlier.text.startswith(DIRECTIVE) or (is_directive and earlier.text != _END)
            output[self.preamble :], self.preamble = kept, None
        output.append(token)

    def end(self, token: Token) -> None:
        if all(self.tex.conditions):
            self.tex.stream.waiting.clear()

    def directive(self, token: Token) -> None:
        """A directive's mathematics may use the document's macros, so it is sent through them."""
        word, _, rest = token.text.removeprefix(DIRECTIVE).replace("\t", SPACE).partition(SPACE)
        if word != "preamble":
            start = len(self.tex.output)
            self.tex.read(token.spelling(tokenise(rf"\({rest}")))  # as a formula, for `\ifmmode`
            self.tex.output[start] = token.respelt(DIRECTIVE + word)
            self.tex.output.append(token.respelt(_END))
        elif not self.open[-1].is_silent and not self.main_file(rest.strip(), token):
            raise InputError(f"the preamble {rest.strip()!r} was not found", token.file, token.line)


@cache
def _library() -> dict[str, Tokens]:
    """What we know of LaTeX and of some packages, by their names."""
    entries = (entry for entry in files(__package__).joinpath("library").iterdir() if entry.name.endswith(".tex"))
    return {entry.name.removesuffix(".tex"): list(tokenise(entry.read_text("utf-8"))) for entry in entries}
