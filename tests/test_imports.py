"""Imports run one way, and the light commands stay light."""

import ast
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "derivations"
MODULES = sorted(PACKAGE.rglob("*.py"))

# A part may import itself, and the parts of earlier rows.
LAYERS = [
    {"errors"},
    {"kernel"},
    {"printing", "rewriting"},
    {"theory"},
    {"search", "readers", "models"},
    {"numeric"},
    {"lemmas", "testing"},
    {"audit"},
    {"reports"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHTS = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def imports(path):
    """Each imported name, but for those inside a display hook, which alone may reach upwards."""
    pending = [ast.parse(path.read_text("utf-8"))]
    while pending:
        match pending.pop():
            case ast.FunctionDef(name=name) if name.startswith(("_repr_", "__repr__")):
                pass
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                assert level == 0, f"{path}: write the import in full"
                yield from (f"{module}.{alias.name}" for alias in names)
            case node:
                pending += ast.iter_child_nodes(node)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_imports_run_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in MODULES
        for name in imports(path)
        if name.startswith("derivations.")
        and (used := name.split(".")[1]) != part_of(path)
        and HEIGHTS.get(used, len(LAYERS)) >= HEIGHTS[part_of(path)]
    ]
    assert upward == []


def circle_in(paths, root):
    """Lazy imports count, and so do those for the type checker."""
    modules = {".".join(p.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): p for p in paths}
    edges = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)} - {module}
        for module, path in modules.items()
    }
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_no_modules_import_each_other_in_a_circle():
    assert circle_in(MODULES, PACKAGE.parent) is None


def test_a_lazy_circle_would_be_seen(tmp_path):
    (tmp_path / "a.py").write_text("from b import f")
    (tmp_path / "b.py").write_text("def f():\n    import a")
    assert set(circle_in(tmp_path.iterdir(), tmp_path)) == {"a", "b"}


def test_the_kernel_uses_no_library_but_the_two_that_are_trusted():
    used = {name.split(".")[0] for path in MODULES if part_of(path) == "kernel" for name in imports(path)}
    assert used - sys.stdlib_module_names <= {"derivations", "flint", "z3"}


def test_a_theory_knows_only_the_kernel():
    used = {name for path in MODULES if part_of(path) == "theory" for name in imports(path)}
    foreign = {name for name in used if name.split(".")[0] not in sys.stdlib_module_names}
    assert {tuple(name.split(".")[:2]) for name in foreign} == {("derivations", "kernel"), ("derivations", "theory")}


def test_the_library_does_not_know_its_collections():
    assert [path for path in MODULES for name in imports(path) if name.startswith("proofs_checked")] == []


@pytest.mark.parametrize(
    ("arguments", "also_absent"),
    [(["--help"], {"flint", "z3", "rich"}), (["prove", "log(x) <= x - 1", "--given", "x > 0", "--no-cache"], set())],
)
def test_the_light_commands_import_nothing_heavy(arguments, also_absent):
    command = [sys.executable, "-X", "importtime", "-m", "derivations", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in log.splitlines()}
    assert "derivations" in imported
    assert imported & {"sympy", "mpmath", "hypothesis", "numpy", *also_absent} == set()
