"""What is public is a promise. A change to tests/public_api.txt, other than an addition, breaks that promise.

`python -m tests.test_public_api > tests/public_api.txt` writes the list anew. The JSON format is pinned in
tests/reports/test_terminal_and_json.py.
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import derivations
from derivations.audit.results import Counterexample, Result, Step
from derivations.cli import COMMANDS, main
from derivations.lemmas import Citation, Definition, Lemma, Space
from derivations.lemmas.proofs import Chain
from derivations.models import Chain as MarkovChain
from derivations.models import Finite, Model, Pool

ROOT = Path(__file__).parent.parent
MODULES = ["derivations", "derivations.lemmas", "derivations.testing", "derivations.models"]
MEMBERS = {
    derivations.Bound: "evaluate expr implicit inputs inverse lambdify",
    derivations.Report: "exit_status results",
    Result: """citation corrected counterexample errata erratum file given id kind line model reason rests_on seconds
        source statement steps title uses verdict""",
    Step: """by claim column counterexample equation erratum file given line model provided reason stuck suggestion
        uses verdict""",
    Counterexample: "fails sides undefined values",
    Lemma: "bound chain choose corrected qed step use",
    Citation: "bound",
    Chain: "eq ge gt implies le lt",
    Space: "element elements function random",
    MarkovChain: """absolute_gap closed_classes converges distance is_irreducible is_reversible marton_matrix
        mixing_time norm period power pseudo_gap reversal row_distance spectral_gap stationary tau_min""",
    Pool: "aggregated_gap mixing_time stationary tau_min",
    Finite: "distance dobrushin maximal_stretch stretch",
    Model: "but",
}


def described(name, thing):
    """With its parameters and their defaults, if it can be called. Annotations are no promise."""
    if thing in (Lemma, Citation, Definition):
        return f"{name}(id, *, {', '.join(thing.options())})"
    try:
        signature = inspect.signature(thing)
    except (TypeError, ValueError):
        return name
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return f"{name}{inspect.Signature(parameters)}"


def public_api():
    for module in map(import_module, MODULES):
        yield from (described(f"{module.__name__}.{name}", getattr(module, name)) for name in sorted(module.__all__))
    for kind, names in MEMBERS.items():
        for name in names.split():
            member = getattr(kind, name) if name not in inspect.get_annotations(kind) else None
            yield described(f"{kind.__name__}.{name}", member)


def test_the_names_and_signatures_are_pinned():
    assert list(public_api()) == (ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines()


def test_the_manual_lists_every_public_name():
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", (ROOT / "docs" / "api.md").read_text("utf-8")))))
    assert {re.match(r"[\w.]*\.(\w+)", line)[1] for line in public_api()} - listed == set()


def test_the_collections_import_only_public_names():
    sources = (path.read_text("utf-8") for path in (ROOT / "proofs_checked").rglob("*.py"))
    assert {name for text in sources for name in re.findall(r"from (derivations\S*) import", text)} <= set(MODULES)


OPTIONS = {
    "check": "format watch jobs json no-cache strict timeout budget verbose",
    "prove": "given index integer jobs json no-cache strict timeout",
    "eval": "at-least at-most digits given integer json largest least plot sweep timeout",
    "export": "format fragment jobs no-cache output timeout budget title width",
    "lemmas": "output jobs no-cache timeout budget",
}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_options_are_pinned(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = re.findall(r"^  (?:-\w(?: \w+)?, )?--([\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert sorted(options) == sorted(["help", *OPTIONS[command].split()])


def test_no_other_name_is_made_up():
    assert set(derivations.__all__) <= set(dir(derivations))
    with pytest.raises(AttributeError, match="no attribute 'chek'"):
        derivations.chek  # noqa: B018


if __name__ == "__main__":
    print(*public_api(), sep="\n")
