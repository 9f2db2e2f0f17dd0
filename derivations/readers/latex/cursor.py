"""A position in a formula, and how far the operand of a function or a sum reaches from there."""

from __future__ import annotations

from typing import NoReturn

from derivations.readers.latex.symbols import read_name
from derivations.readers.math.notation import FUNCTIONS, LIMITS, commands, is_prose, typed
from derivations.readers.tex.tokens import OPENERS, Token, Tokens, UnreadError, argument, closing, outermost

BIG_OPERATORS = commands("sum prod int iint oint") | LIMITS
ENDS_PRODUCT = frozenset(("", "+", "-", r"\cdot", "*", "/", r"\wedge", r"\vee"))
_ADVICE = {
    r"\dots": "dots leave the terms to be guessed; write the sum or product with its limits",
    r"\pm": r"`\pm` stands for two formulas; write each",
    r"\mp": r"`\mp` stands for two formulas; write each",
    **{sign: f"`{sign}` is no operation on numbers" for sign in commands("circ cap cup bigcap bigcup otimes setminus")},
    r"\partial": "derivatives are not read",
    r"\nabla": "a gradient is no number",
    r"\infty": r"`\infty` can only be the upper limit of a sum, or follow `<`",
    r"\top": "a transpose is no number",
    r"\mid": r"it is unclear how these bars pair up; write `\lvert` and `\rvert`",
}


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.position = tokens, 0

    @property
    def next(self) -> str:
        return self.tokens[self.position].text if self.position < len(self.tokens) else ""

    @property
    def here(self) -> Token:
        return self.tokens[min(self.position, len(self.tokens) - 1)] if self.tokens else Token("")

    @property
    def is_stray_digit(self) -> bool:
        """Whether a number here may be a subscript that has lost its `_`, as in `x2`. In `n 2^k` it is a factor."""
        following = next((token.text for token in self.tokens[self.position :] if not token.text.isdigit()), "")
        return self.next.isdigit() and following != "^" and not self.tokens[self.position - 1].text.endswith(("}", ")"))

    def take(self, *texts: str) -> str:
        found = self.next if self.next in texts else ""
        self.position += bool(found)
        return found

    def since(self, start: int) -> Tokens:
        return self.tokens[start : self.position]

    def argument(self) -> Tokens:
        inside, self.position = argument(self.tokens, self.position)
        return inside

    def bracket(self) -> Tokens:
        """What stands in the bracket that opens here."""
        start, self.position = self.position, closing(self.tokens, self.position) + 1
        return self.tokens[start + 1 : self.position - 1]

    def scripts(self) -> tuple[Tokens, Tokens]:
        """The subscript and the superscript, either of which may be empty."""
        found: dict[str, Tokens] = {}
        while self.next in ("_", "^") and self.next not in found:
            sign = self.take("_", "^")
            found[sign] = self.argument()
        return found.get("_", ()), found.get("^", ())

    def term_ends(self) -> list[int]:
        """Where each of the terms that are added from here on ends."""
        rest = self.tokens[self.position :]
        signs = [
            self.position + k
            for k, token in outermost(rest)
            if k and token.text in ("+", "-") and rest[k - 1].text not in ENDS_PRODUCT
        ]
        return [*signs, len(self.tokens)]

    def skip_juxtaposed(self) -> None:
        """Move past the factors that follow with no sign between them."""
        while self.next not in ENDS_PRODUCT and self.next not in FUNCTIONS | BIG_OPERATORS:
            name = read_name(self.tokens, self.position)
            if self.next in OPENERS:
                self.bracket()
            else:
                self.position = name[1] if name else self.position + 1

    def fail(self, problem: str = "") -> NoReturn:
        text = self.next
        if not problem and not text:
            problem = f"`{typed(self.tokens[-8:])}` breaks off" if self.tokens else "a term is missing"
        elif not problem and is_prose(text):
            problem = f"the words `{typed([self.here])}` stand inside a formula"
        elif not problem and text[0] == "\\" and text[1:].isalpha() and text not in _ADVICE:
            problem = f"`{text}` is not known; if it is your macro, name its file in `% derivations: preamble FILE`"
        raise UnreadError(problem or _ADVICE.get(text, f"`{typed([self.here])}` is not understood here"), self.here)
