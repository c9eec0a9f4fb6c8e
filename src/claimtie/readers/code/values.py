"""What the analysis knows of a value: where it may come from, and what it may hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

HOLE = "\0"
"""Stands in a string for a part that is not known."""

UNREMARKABLE = {0, 1, 2, 100, 0.5}
"""Initial values, units and chance level. Typing one of these invents no result."""

# These bounds keep every operation constant in time.
MAX_CONSTANTS = 24
MAX_REFERENCES = 12
MAX_ORIGINS = 64
MAX_OF_A_KIND = 20
MAX_FIELDS = 80
MAX_VISITS = 60


class Kind(Enum):
    __hash__ = object.__hash__

    TYPED = auto()
    PLACEHOLDER = auto()  # a typed -1
    QUOTED = auto()  # a string with a decimal number in it
    DRAW = auto()
    SAMPLE = auto()  # a draw of a whole array
    COUNTER = auto()
    SETTING = auto()
    NAMED = auto()  # chosen by comparing or looking up a name
    FALLBACK = auto()  # produced where the real work failed or its file is absent

    DATA = auto()
    MODEL = auto()
    FED = auto()  # data that went into a model
    COMPUTED = auto()
    UNKNOWN = auto()
    STEERED = auto()  # picked by a condition or an index that is itself measured
    STORED = auto()  # passed through a file
    APPLIED = auto()  # returned by a project function; the detail identifies it and the data it was given

    TRAIN = auto()
    VALIDATION = auto()
    TEST = auto()
    SUBSET = auto()  # some rows of a part, which the code may have split again by hand

    SCORE = auto()
    SWEPT = auto()  # a column with a row for each setting, epoch or seed
    MASK = auto()  # model output under a threshold
    CLASS = auto()  # the position of the highest output
    ADJUSTED = auto()  # a score moved by a constant or a draw
    SELF_SCALED = auto()
    CIRCULAR = auto()  # a comparison whose reference is model output
    MIMICKED = auto()  # a comparison whose prediction is the reference plus chance
    GUESSED = auto()  # a comparison whose prediction is a draw
    FITTED = auto()  # transformed by statistics of its own rows
    LEAKED = auto()
    SEEN = auto()  # predicted by a model that was fitted on these rows
    CHOSEN = auto()  # the best of several by a test score


class Origin(NamedTuple):
    kind: Kind
    file: str = ""
    line: int = 0
    detail: str | float = ""


Origins: TypeAlias = frozenset[Origin]
Constant: TypeAlias = str | int | float | bool | None
NONE: Origins = frozenset()
DRAWN = (Kind.DRAW, Kind.SAMPLE)
CARRIED = (*DRAWN, Kind.FALLBACK, Kind.STORED)
"""The origins of an invented operand that stay of interest once it meets a measured one."""


@dataclass(slots=True, eq=False)
class Value:
    """A value is measured (`real`), or `made` from constants and draws alone, or either, by the path taken.

    None means that no path gives that sort. Values are never changed once built, but for a table's
    `columns` and the `parts` cache.
    """

    real: Origins | None = None
    made: Origins | None = None
    constants: tuple[Constant, ...] = ()
    exact: bool = False
    """It is always one of `constants`."""
    refs: tuple[object, ...] = ()
    """The containers, functions, modules and library objects that it may be."""
    lineage: frozenset[object] = frozenset()
    """Tokens of the arrays that it is plain arithmetic on."""
    rows: tuple[object, ...] = ()
    """Tokens of a table and of each subset taken, down to the rows that this value covers."""
    statistic: "tuple[str, Value] | None" = None
    columns: "dict[str, Value] | None" = None
    """The columns that code has assigned to a table that it read."""
    parts: "dict[object, Value] | None" = None

    def origins(self, *kinds: Kind) -> list[Origin]:
        return [o for side in (self.real, self.made) if side for o in side if o.kind in kinds]

    def has(self, *kinds: Kind) -> bool:
        for side in (self.real, self.made):
            for origin in side or ():
                if origin.kind in kinds:
                    return True
        return False

    @property
    def strings(self) -> list[str]:
        return [constant for constant in self.constants if isinstance(constant, str)]

    @property
    def boxes(self) -> "list[Box]":
        return [ref for ref in self.refs if type(ref) is Box] if self.refs else []

    @property
    def known(self) -> bool:
        """It is one constant, known in full."""
        return self.exact and len(self.constants) == 1

    def traced(self, real: Origins | None, made: Origins | None) -> "Value":
        """The same value with other origins."""
        return Value(
            real,
            made,
            self.constants,
            self.exact,
            self.refs,
            self.lineage,
            self.rows,
            self.statistic,
            self.columns,
        )

    def marked(self, *marks: Origin) -> "Value":
        real = None if self.real is None else self.real.union(marks)
        return self.traced(real, None if self.made is None else self.made.union(marks))


NOTHING = Value()
"""No value on any path, as in an empty list."""
PLAIN = Value(made=NONE)
UNKNOWN = Value(real=frozenset({Origin(Kind.UNKNOWN)}))
COMPUTED = Origin(Kind.COMPUTED)
STEERED = Origin(Kind.STEERED)
SIZE_ONLY = frozenset({STEERED})


@dataclass(slots=True, eq=False)
class Box:
    """A list, dict, data frame, object or formatted text. `rest` holds what has no known key."""

    shape: str
    fields: dict[Constant, Value] = field(default_factory=dict)
    rest: Value = NOTHING
    extent: Value = PLAIN
    """What decided how many items it has."""
    owner: object = None
    """An object's class, or a defaultdict's factory."""
    born: int = 0
    by_name: bool = False
    """It has an item for each of several named methods or conditions."""
    ranking: tuple[Origin, ...] = ()
    """Marks for taking an end of it, where it is sorted by a test score."""
    swept: bool = False
    """It has an item for each setting, epoch or seed, and not for each row of data."""

    def values(self) -> list[Value]:
        return [*self.fields.values(), *([] if self.rest is NOTHING else [self.rest])]

    def put(self, key: Constant, value: Value, *, replace: bool = False) -> None:
        if key in self.fields or len(self.fields) < MAX_FIELDS:
            self.fields[key] = value if replace else join([self.fields.get(key, NOTHING), value])
        else:
            self.add(value)

    def add(self, value: Value) -> None:
        self.rest = join([self.rest, value])


def constant(item: Constant, origins: Origins = NONE) -> Value:
    return Value(None, origins, (item,), True)


def number(item: float, typed_at: Origin) -> Value:
    remarkable = item not in UNREMARKABLE and abs(item) < 1e15
    return constant(item, frozenset({typed_at}) if remarkable else NONE)


def reference(ref: object) -> Value:
    return Value(refs=(ref,))


def mapping(fields: dict[str, Value], shape: str = "dict") -> Box:
    return Box(shape, dict(fields.items()))


def sequence(items: Iterable[Value]) -> Value:
    box = Box("list")
    for index, item in enumerate(items):
        box.put(index, item)
    return reference(box)


def measured(origins: Iterable[Origin], rows: tuple[object, ...] = ()) -> Value:
    """A new array or number, which is plain arithmetic on no earlier one."""
    token = object()
    return Value(bounded(frozenset(origins)), lineage=frozenset({token}), rows=rows or (token,))


def bounded(origins: Origins) -> Origins:
    if len(origins) <= MAX_ORIGINS:
        return origins
    by_kind: dict[Kind, list[Origin]] = {}
    for origin in sorted(origins, key=lambda o: (o.file, o.line, str(o.detail))):
        by_kind.setdefault(origin.kind, []).append(origin)
    share = min(MAX_OF_A_KIND, MAX_ORIGINS // len(by_kind))
    return frozenset(origin for group in by_kind.values() for origin in group[:share])


def _union(first: Origins | None, second: Origins | None) -> Origins | None:
    if first is None or second is None:
        return second if first is None else first
    return first if second <= first else bounded(first | second)


def join(values: Iterable[Value], depth: int = 0) -> Value:
    """A value that may be any of these."""
    distinct = [value for value in dict.fromkeys(values) if value is not NOTHING]
    if len(distinct) < 2:
        return distinct[0] if distinct else NOTHING
    result = Value(exact=True, rows=distinct[0].rows)
    for value in distinct:
        result.real, result.made = _union(result.real, value.real), _union(result.made, value.made)
        result.constants += value.constants
        result.refs += value.refs
        result.exact &= value.exact
        result.statistic = result.statistic or value.statistic
        if len(result.lineage) < MAX_REFERENCES:
            result.lineage |= value.lineage
        if value.rows != result.rows:
            result.rows = ()
    constants = tuple(dict.fromkeys(result.constants))
    result.constants, result.exact = (
        constants[:MAX_CONSTANTS],
        result.exact and len(constants) <= MAX_CONSTANTS,
    )
    result.refs = tuple(dict.fromkeys(result.refs))
    if len(result.refs) > MAX_REFERENCES:
        _merge_references(result, depth)
    return result


def _merge_references(value: Value, depth: int) -> None:
    """Too many containers become one of each shape. What is dropped instead makes the value unknown."""
    groups: dict[tuple[str, object], list[Box]] = {}
    for box in value.boxes if depth < 3 else []:
        groups.setdefault((box.shape, box.owner), []).append(box)
    refs = [ref for ref in value.refs if type(ref) is not Box]
    for (shape, owner), boxes in groups.items():
        keys = list(dict.fromkeys(key for box in boxes for key in box.fields))[:MAX_FIELDS]
        fields = {key: join((box.fields.get(key, NOTHING) for box in boxes), depth + 1) for key in keys}
        rest = join((box.rest for box in boxes), depth + 1)
        refs.append(Box(shape, fields, rest, join(box.extent for box in boxes), owner))
    if not groups or len(refs) > MAX_REFERENCES:
        value.real = _union(value.real, UNKNOWN.real)
    value.refs = tuple(refs[:MAX_REFERENCES])


def flat(value: Value) -> Value:
    """Any number or string that the value holds, at any depth."""
    if not value.refs:
        return value
    found, queue = [], [value]
    seen: set[Box] = set()
    for item in queue:
        if not item.refs:
            found.append(item)
            continue
        boxes = item.boxes
        if item.real is not None or item.made is not None:
            found.append(Value(item.real, item.made, lineage=item.lineage, rows=item.rows))
        elif not boxes:
            found.append(UNKNOWN)
        for box in boxes:
            if len(seen) >= MAX_VISITS:
                return join([*found, UNKNOWN])
            if box not in seen:
                seen.add(box)
                queue += box.values()
    whole = join(found)
    # Records that mix outputs with other fields are no longer known to be either.
    mixed = (
        whole.made is not None
        and whole.has(Kind.MODEL)
        and any(box.shape != "list" and len(box.fields) > 1 for box in seen)
    )
    return join([whole, UNKNOWN]) if mixed else whole


def combine(operands: Iterable[Value]) -> Value:
    """The outcome of plain arithmetic. It is invented only if all of its operands are."""
    real: Origins | None = None
    made: Origins | None = NONE
    result = Value()
    carried: list[Origin] = []
    flats = [UNKNOWN if (item := flat(operand)) is NOTHING else item for operand in operands]
    # Coin flips, one for each row of a dataset, say no more about it than that it has rows.
    sizes = [item for item in flats if item.real is not None and item.real <= SIZE_ONLY]
    if sizes and any(item.real is None and item.has(*DRAWN) for item in flats):
        flats = [item for item in flats if item not in sizes]
    for operand in flats:
        real = _union(real, operand.real)
        made = None if made is None or operand.made is None else _union(made, operand.made)
        if operand.made:
            carried += (origin for origin in operand.made if origin.kind in CARRIED)
        if operand.lineage and len(result.lineage) < MAX_REFERENCES:
            result.lineage |= operand.lineage
        result.rows = result.rows or operand.rows
    result.real, result.made = real.union(carried) if real is not None and carried else real, made
    return result


def without(origins: Origins | None, *kinds: Kind) -> Origins:
    return frozenset(origin for origin in origins or () if origin.kind not in kinds)


def computed(operands: Iterable[Value]) -> Value:
    """The outcome of an algorithm. It is a measurement, even of synthetic inputs."""
    inputs = combine(operands)
    kept = without(inputs.real, Kind.ADJUSTED, Kind.SELF_SCALED, Kind.SCORE, Kind.CLASS)
    return measured([COMPUTED, *kept, *inputs.origins(*CARRIED)])


def steer(value: Value, condition: Value) -> Value:
    """`value` as picked by a condition or an index: a count of correct answers is no constant."""
    if value.real is None and value.made is None:
        return value
    if condition.real is None:
        if condition.has(*DRAWN):
            chance = value.marked(*condition.origins(*DRAWN, Kind.TYPED, Kind.NAMED))
            return (
                chance if value.real is None else chance.traced(without(chance.real, Kind.TYPED), chance.made)
            )
        names = condition.origins(Kind.NAMED)
        return (
            value.traced(value.real, value.made.union(names)) if names and value.made is not None else value
        )
    if value.real is None:
        inherited = without(condition.real, Kind.ADJUSTED, Kind.SELF_SCALED)
        return value.traced(bounded(inherited.union([STEERED], value.origins(*CARRIED))), None)
    return value.traced(value.real.union([STEERED], condition.origins(Kind.CHOSEN)), None)
