"""CPU time of the exact models: `python -m tests.benchmarks.models`."""

from time import process_time

from derivations.models import Dudley, Markov, concentrability, search, sum_law
from derivations.models.evaluation.findings import examine
from tests.models import statements, test_papers
from tests.models.test_chains import flip, random_chain

complexity, family, hypothesis = test_papers.KERNEL_THEOREMS["theorem-9"]
huge = test_papers.jump_model(10**6, "1e-5", n=10**8, K=family, m=2, B=40, y=1, alpha="1/20")
TASKS = {
    "law of a sum, 2 states, n = 400": lambda: sum_law(Markov(flip("1/4")), [-1, 1], 400),
    "law of a sum, 5 states, n = 400": lambda: sum_law(Markov(random_chain(0, 5)), range(5), 400),
    "Γ for the Dudley metric, 5 states": lambda: concentrability(Dudley(range(5)), random_chain(0, 5)),
    "refute by an exact tail, n = 300": lambda: examine(statements.markov_hoeffding(1), test_papers.chen_model()),
    "refute on 1e6 states, n = 1e8": lambda: examine(statements.kernel_bound(complexity, hypothesis), huge),
    "a search that finds nothing": lambda: search.refute(statements.markov_hoeffding(2)),
}

if __name__ == "__main__":
    for name, task in TASKS.items():
        start = process_time()
        task()
        print(f"{name:36}{process_time() - start:6.2f} s")
