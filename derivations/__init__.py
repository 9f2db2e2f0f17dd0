"""Check the mathematics of a paper: each step is proved, or refuted with an exact counterexample."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each public name is imported on first use, so that the command starts without SymPy.
_EXPORTS = {
    "Bound": "derivations.numeric",
    "InputError": "derivations.errors",
    "Lemma": "derivations.lemmas",
    "PrecisionError": "derivations.numeric",
    "Report": "derivations.reports.report",
    "check": "derivations.reports.report",
    "export": "derivations.reports.export",
}

if TYPE_CHECKING:
    from derivations.errors import InputError as InputError
    from derivations.lemmas import Lemma as Lemma
    from derivations.numeric import Bound as Bound
    from derivations.numeric import PrecisionError as PrecisionError
    from derivations.reports.export import export as export
    from derivations.reports.report import Report as Report
    from derivations.reports.report import check as check
else:
    __all__ = sorted(_EXPORTS)

    def __getattr__(name: str) -> Any:
        if name not in _EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_EXPORTS})
