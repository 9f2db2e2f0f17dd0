"""Exact finite models: Markov chains, metrics and function classes, and the statements that they can refute."""

from derivations.models.chains.finite import Chain
from derivations.models.chains.functions import Curve, Geometric, Observed, PathTable, SumOf
from derivations.models.chains.processes import Markov, Mixed, Pool, independent
from derivations.models.chains.sums import sum_law
from derivations.models.jumps import JumpChain, Jumps
from derivations.models.learning.averages import empirical_rademacher, rademacher, rademacher_chaos
from derivations.models.learning.bandits import UCB
from derivations.models.learning.kernels import Diagonal, KernelBall, KernelFamily
from derivations.models.learning.losses import QuadraticLoss
from derivations.models.metrics.classes import Ball, Between, Finite, Indicators, Maximal, TotalVariation
from derivations.models.metrics.generators import L1, L2, MMD, BoundedLipschitz, Dudley, Wasserstein, WeightedBall
from derivations.models.metrics.series import concentrability, dobrushin_sum
from derivations.models.model import Model

__all__ = [
    "L1",
    "L2",
    "MMD",
    "UCB",
    "Ball",
    "Between",
    "BoundedLipschitz",
    "Chain",
    "Curve",
    "Diagonal",
    "Dudley",
    "Finite",
    "Geometric",
    "Indicators",
    "JumpChain",
    "Jumps",
    "KernelBall",
    "KernelFamily",
    "Markov",
    "Maximal",
    "Mixed",
    "Model",
    "Observed",
    "PathTable",
    "Pool",
    "QuadraticLoss",
    "SumOf",
    "TotalVariation",
    "Wasserstein",
    "WeightedBall",
    "concentrability",
    "dobrushin_sum",
    "empirical_rademacher",
    "independent",
    "rademacher",
    "rademacher_chaos",
    "sum_law",
]
