"""Seeded runs of three algorithms on Markov data, in floating point. A run is evidence, and never a verdict.

This module needs NumPy, which the extra `plots` installs. A `seed` is an integer or a NumPy generator.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from derivations.errors import InputError
from derivations.models.chains.processes import Markov
from derivations.models.exact.numbers import Vector, natural
from derivations.models.learning.bandits import opening

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Seed: TypeAlias = int | np.random.Generator


def floats(values: Vector) -> Floats:
    return np.array([float(value) for value in values])


def paths(process: Markov, length: int, runs: int, seed: Seed) -> Integers:
    """For each run, the `length` states that follow the process's first."""
    random = np.random.default_rng(seed)
    states = np.empty((natural(length, "the length", 1), natural(runs, "the number of runs", 1)), np.int64)
    # Leaving out the last threshold keeps a state in range when rounding makes a row sum to less than 1.
    thresholds = np.cumsum([floats(row) for row in (*process.chain.rows, process.start)], axis=1)[:, :-1]
    current = (random.random((runs, 1)) >= thresholds[-1]).sum(axis=1)
    for time in range(length):
        states[time] = current = (random.random((runs, 1)) >= thresholds[current]).sum(axis=1)
    return states.T


def erm_excess(process: Markov, losses: ArrayLike, samples: int, runs: int, seed: Seed) -> Floats:
    """For each run, the excess risk of the hypothesis with the least empirical loss. Ties go to the first.

    `losses` has a row for each hypothesis and a column for each state. The risk is under the stationary law.
    """
    table = np.asarray(losses, float)
    if table.ndim != 2 or table.shape[1] != process.size or not table.size:
        raise InputError(f"the losses need a row for each hypothesis, with {process.size} entries")
    visits = np.array([np.bincount(path, minlength=process.size) for path in paths(process, samples, runs, seed)])
    risks = table @ floats(process.chain.stationary)
    return np.asarray(risks[(visits @ table.T).argmin(axis=1)] - risks.min())


def averaged_sgd(
    gradient: Callable[[Floats, Integers], Floats],
    batches: Integers,
    start: ArrayLike,
    step_size: float,
    project: Callable[[Floats], Floats],
) -> Floats:
    """The Polyak–Ruppert averages of projected SGD: entry [run, m − 1] is the mean of θ_0, …, θ_{m−1}.

    `batches[run, k]` lists the samples of step k, such as the states that `paths` draws. `gradient` takes one
    parameter and one sample for each run.
    """
    if np.ndim(batches) != 3 or not np.shape(batches)[2] or not step_size > 0:
        raise InputError("SGD needs a positive step size, and a batch of samples for each run and step")
    runs, steps, _ = batches.shape
    iterates = [np.tile(np.asarray(start, float), (runs, 1))]
    for k in range(steps):
        slope = np.mean([gradient(iterates[-1], samples) for samples in batches[:, k].T], axis=0)
        iterates.append(project(iterates[-1] - step_size * slope))
    return np.asarray(np.cumsum(np.stack(iterates, axis=1), axis=1) / np.arange(1, steps + 2)[:, None])


class Played(NamedTuple):
    counts: Integers  # [run, arm]: T_i(n)
    regret: Floats  # [run, t − 1]: t times the best arms' mean rewards, less what was earned up to the time t


def ucb_m(
    arms: Sequence[Markov], rewards: Any, plays: int, exploration: float, horizon: int, runs: int, seed: Seed
) -> Played:
    """UCB-M on rested arms, as `UCB` plays it exactly. `rewards[i]` gives the arm i a reward for each state."""
    tables = [np.asarray(reward, float) for reward in rewards]
    if [(arm.size,) for arm in arms] != [table.shape for table in tables]:
        raise InputError("each arm needs a reward for each of its states")
    if natural(plays, "the number of plays", 1) >= len(arms) or not exploration > 0:
        raise InputError("there must be more arms than plays, and the exploration constant must be positive")
    random, each_run = np.random.default_rng(seed), np.arange(natural(runs, "the number of runs", 1))[:, None]
    stacks = np.stack([r[paths(arm, horizon, runs, random)] for arm, r in zip(arms, tables, strict=True)], axis=1)
    counts, totals = np.zeros((runs, len(arms)), np.int64), np.zeros((runs, len(arms)))
    earned = np.empty((runs, horizon))
    for time in range(horizon):
        if time < len(arms):
            chosen = np.array([opening(time, len(arms), plays)])
        else:
            indices = totals / counts + np.sqrt(exploration * np.log(time) / counts)
            chosen = np.argsort(-indices, axis=1, kind="stable")[:, :plays]
        totals[each_run, chosen] += stacks[each_run, chosen, counts[each_run, chosen]]
        counts[each_run, chosen] += 1
        earned[:, time] = totals.sum(axis=1)
    means = sorted(r @ floats(arm.chain.stationary) for arm, r in zip(arms, tables, strict=True))
    return Played(counts, sum(means[-plays:]) * np.arange(1, horizon + 1) - earned)
