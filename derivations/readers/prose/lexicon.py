"""The words that may stand beside a name, by what they say of its value."""

from derivations.readers.prose.phrases import vocabulary

INDEFINITE = frozenset(("a", "an", "any", "every", "each", "all", "some", "arbitrary", "another"))
POSSESSIVE = frozenset(("its", "their", "whose"))
DEFINITE = POSSESSIVE | {"the", "this", "these", "our"}
PREPOSITIONS = vocabulary("at of in on to than from under between after before by into over within up per against")
LINKS = vocabulary(", ( and with where such that satisfying satisfy satisfies for all every any each if so a an which")
# These end a noun phrase, when one reads back from its name.
FUNCTION_WORDS = PREPOSITIONS | vocabulary("""
    and or but with that it we you be is are has have having had only first next simply just now also moreover
    additionally furthermore further wlog generality instead least most exceed exceeding about not then so both
    similarly likewise say treat lecture section chapter paper appendix note post proof""")

INTEGERS = vocabulary("integer natural whole")
NUMBERS = INTEGERS | vocabulary("real real-valued number scalar")
SIGNS = {"positive": ">", "nonnegative": r"\ge", "negative": "<", "nonpositive": r"\le", "nonzero": r"\ne"}
PROBABILITIES = vocabulary("probability probabilities")
FRACTIONS = PROBABILITIES | vocabulary("fraction proportion share contraction discount confidence significance")
# What an author is free to choose. These say nothing about a symbol's value that its range does not.
SETTINGS = vocabulary("parameter hyperparameter level budget threshold tolerance horizon")
PARAMETERS = SETTINGS | vocabulary("""
    accuracy action agent allowance alphabet amplitude antenna arm attempt ball bandwidth base batch bet bidder bin
    bit block blocklength bucket candidate cap card cell class classes client coefficient coin color colour
    confidence constraint context coordinate copies copy cost count coupon crossover cutoff data day deadline decay
    degree depth dice dimension discount draw duration element episode epoch erasure example experiment expert
    exploration exponent factor failure feature flip fold forgetting game generation granularity group guess
    hypotheses increment index indices inflation intensity interpolation item iteration job label lag layer learner
    learning length letter machine margin mechanism mesh message mini-batch minibatch momentum multiplier nat node
    observation offset order outcome particle pass penalty people period phase player point policies policy
    precision price privacy pull queries query radius rate regularisation regulariser regularization regularizer
    repetition replica replication resolution restart round row run sample sampling scale scaling server shift
    shrinkage simulation size slack slot smoothing snr spacing speed stage stake state step step-size stepsize
    strength success symbol task temperature term test tilt time token toss tosses training trial truncation tuning
    user vertices vote voter warm-up weight width window word worker""")
# These are free where they come with a range, and no more is said of whose they are: "the edge γ ∈ (0, 1/2)".
RANGED = vocabulary("advantage bias chance power prior") | {"edge"}
# What is called by a word of the first kind is at most what is called by one of the second.
PARTS = (
    (vocabulary("batch minibatch mini-batch block window fold"), vocabulary("sample data observation example horizon")),
    (
        frozenset(("round", "step", "iteration", "time", "stage", "epoch", "episode", "lag")),
        frozenset(("rounds", "steps", "iterations", "stages", "epochs", "episodes", "horizon")),
    ),
    (vocabulary("margin"), vocabulary("radius")),
)
# A constant "to be chosen later" may have a value that the steps before the choice already need.
DEFERRED = frozenset(("later", "below", "chosen", "determined", "specified", "tuned"))
# These make any noun free: "the target error".
FREEING = frozenset(("target", "desired", "prescribed", "allowed", "user-specified", "signal-to-noise"))
_NEUTRAL = vocabulary("""
    a an the any some all every each two three four both be is are fixed arbitrary given known strictly finite
    constant value quantity quantities sequence pair of and respectively free later to chosen determined specified
    tuned below throughout now also again still further our target desired total user-specified prescribed that
    which same chosen initial common overall allowed prespecified unknown just simply merely independent
    deterministic ambient inner outer local communication gradient""")
PLAIN = _NEUTRAL | NUMBERS | PARAMETERS | SIGNS.keys()

# These tie a value to something else, or restrict it, whatever range is stated.
MEANINGS = vocabulary("""
    lipschitz smoothness convexity spectral variance mean gap deviation expectation moment risk regret entropy
    divergence eigenvalue norm diameter median quantile minimiser minimizer maximiser maximizer optimal optimum
    minimum maximum best root solution mixing relaxation condition random variable estimator estimate average
    universal absolute numerical even odd prime large small largest smallest conjugate perfect multiple divisor
    upper lower stationary capacity achievable feasible admissible valid critical dual covariance correlation
    empirical""") | {"last"}
# The adjectives that make a name their constant, as in "L-smooth".
PROPERTIES = vocabulary("""
    smooth strongly weakly lipschitz sub subgaussian subexponential bounded convex concave exp stable mixing regular
    h self co coercive contractive contraction""")
# The nouns that say what other than a real number a symbol is. Whatever may not commute counts as a matrix.
SORTS = {
    "matrix": vocabulary("""
        matrix matrices operator hessian jacobian covariance kernel projection projector tensor laplacian definite
        semidefinite semi-definite psd symmetric hermitian orthogonal unitary invertible permutation quaternion"""),
    "vector": vocabulary("vector eigenvector gradient subgradient complex"),
    "event": vocabulary("event"),
    "set": vocabulary("set graph subset class space"),
    "function": vocabulary("function map mapping density densities convex concave differentiable polynomial"),
}
OBJECTS = SORTS["matrix"] | SORTS["vector"] | SORTS["event"] | SORTS["set"]
RANDOM = vocabulary("random i.i.d iid martingale estimator noise gaussian bernoulli rademacher sub-gaussian rv")
