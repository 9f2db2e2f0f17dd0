"""UCB-M on rested Markov arms, played exactly at one outcome."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Any

from flint import arb, fmpq

from derivations.errors import InputError
from derivations.models.chains.outcomes import Outcome
from derivations.models.chains.processes import Markov
from derivations.models.exact.numbers import Number, at_most, describe, listed, natural, number, root, total, vector


def opening(time: int, arms: int, plays: int) -> list[int]:
    """The arms, counted from 0, that are played at one of the first times. Each is played `plays` times in all."""
    return [(time + k) % arms for k in range(plays)]


class UCB:
    """At each time, play the `plays` arms with the largest mean reward + √(exploration·log t/count).

    The s-th play of an arm pays its reward at the state that its chain has at time s. Ties go to the earlier arm.
    """

    def __init__(self, arms: Any, rewards: Any, plays: int, exploration: Any) -> None:
        self.arms: list[Markov] = listed(arms)
        self.rewards = [vector(reward) for reward in listed(rewards)]
        self.plays, self.exploration = natural(plays, "the number of plays", 1), number(exploration)
        if not all(isinstance(arm, Markov) for arm in self.arms) or len(set(self.arms)) != len(self.arms):
            raise InputError("each arm must be a Markov process of its own")
        if [arm.size for arm in self.arms] != [len(reward) for reward in self.rewards]:
            raise InputError("each arm needs a reward for each of its states")
        if self.plays >= len(self.arms) or not self.exploration > 0:
            raise InputError("there must be more arms than plays, and the exploration constant must be positive")

    def describe(self) -> dict[str, Any]:
        return {"UCB-M with rewards": describe(self.rewards), "M": self.plays, "L": describe(self.exploration)}

    def counts(self, horizon: int, outcome: Outcome) -> list[int]:
        """How often each arm is played up to this time."""
        counts = [0] * len(self.arms)
        for time in range(horizon):
            is_opening = time < len(self.arms)
            for k in opening(time, len(self.arms), self.plays) if is_opening else self._best(time, counts, outcome):
                counts[k] += 1
        return counts

    def _best(self, time: int, counts: list[int], outcome: Outcome) -> list[int]:
        means = [self._earned(k, count, outcome) / count for k, count in enumerate(counts)]
        bonus = self.exploration * arb(time).log()
        indices = [mean + root(bonus / fmpq(count)) for mean, count in zip(means, counts, strict=True)]

        def order(j: int, k: int) -> int:
            if counts[j] == counts[k] and means[j] == means[k]:  # enclosures never show that two numbers are equal
                return j - k
            return 1 if at_most(indices[j], indices[k]) else -1

        return sorted(range(len(counts)), key=cmp_to_key(order))[: self.plays]

    def _earned(self, k: int, count: int, outcome: Outcome) -> Number:
        return total(self.rewards[k][outcome.hidden(self.arms[k], s)] for s in range(1, count + 1))
