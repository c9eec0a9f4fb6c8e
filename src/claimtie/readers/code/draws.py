"""Random draws, and the seeds behind them."""

from dataclasses import replace

from claimtie.readers.code.containers import subset
from claimtie.readers.code.machine import Call, Seeding
from claimtie.readers.code.values import (
    HOLE,
    NONE,
    PLAIN,
    SIZE_ONLY,
    Kind,
    Value,
    combine,
    computed,
    flat,
    sequence,
)
from claimtie.readers.code.vocabulary import terms

STAND_IN = "stand-in"
"""The detail of a draw that is made where real data could not be had."""
DISTRIBUTIONS = terms(
    "normal uniform gauss randn rand random randint integers beta betavariate binomial poisson exponential "
    "expovariate gamma lognormal lognormvariate normalvariate triangular standard_normal "
    "random_sample randrange "
    "normal_ uniform_ weibullvariate gammavariate weibull laplace dirichlet multivariate_normal "
    "bernoulli rand_like randn_like rvs choice choices"
)
ARRAY_DRAWS = terms("randn rand rand_like randn_like random random_sample standard_normal")
"""Their arguments give a shape, and no centre or spread."""
ONE_PARAMETER = terms("choice choices poisson exponential dirichlet")
PARAMETERS = terms("loc scale p low high")
INDEX_DRAWS = terms("randint integers randrange choice")
"""The number of rows that these pick from is no measurement."""
SEEDING = terms(
    "seed manual_seed manual_seed_all set_seed seed_everything default_rng RandomState Random PRNGKey"
)


def draw(call: Call) -> Value:
    args = call.args[1:] if not call.module or call.module.startswith("jax") else call.args
    if call.name.startswith("choice") and args and not (flat(args[0]).real or NONE) <= SIZE_ONLY:
        return subset(flat(args[0]), PLAIN, object())
    count = 0 if call.name in ARRAY_DRAWS else 1 if call.name in ONE_PARAMETER else 2
    parameters = [*args[:count], *(value for name, value in call.keywords.items() if name in PARAMETERS)]
    if call.name in INDEX_DRAWS:
        parameters = [value for value in parameters if flat(value).real is None]
    bulk = "size" in call.keywords or "k" in call.keywords or len(args) > count
    result = combine([_sample(call, (object(),)) if bulk else _chance(call, Kind.DRAW), *parameters])
    return (
        result.marked(call.origin(Kind.ADJUSTED, "draw"))
        if result.has(Kind.SCORE) and call.name in {"normal", "gauss", "uniform"}
        else result
    )


def _chance(call: Call, kind: Kind) -> Value:
    return Value(made=frozenset({call.origin(kind, STAND_IN if call.machine.fallback else "")}))


def _sample(call: Call, rows: tuple[object, ...]) -> Value:
    return replace(_chance(call, Kind.SAMPLE), lineage=frozenset({object()}), rows=rows)


def seed(call: Call, value: Value) -> None:
    loops = tuple(loop.at for loop in call.machine.loops)
    call.machine.flow.seedings.append(Seeding(call.origin(Kind.SETTING), flat(value), loops))


def scrambled(call: Call) -> Value:
    """The hash of a name is a draw that repeats. That of data is a checksum, and a digest is only text."""
    if any(flat(arg).has(Kind.DATA) for arg in call.args):
        return computed(call.args)
    digest = (HOLE,) if call.module == "hashlib" else ()
    return Value(made=frozenset({call.origin(Kind.DRAW)}), constants=digest)


def as_number(call: Call) -> Value:
    value = call.argument(0)
    return Value(value.real, value.made) if value.strings and value.has(Kind.DRAW) else value


def generated(call: Call) -> Value:
    """scikit-learn's make_classification and its kin."""
    rows = (object(),)
    return sequence([_sample(call, rows), _sample(call, rows)])
