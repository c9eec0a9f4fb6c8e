"""What is plotted, and the figure that it is saved in."""

from claimtie.readers.code.files import paths_of
from claimtie.readers.code.machine import Call, Leaf, Write
from claimtie.readers.code.values import PLAIN, Kind, Value, flat

MAX_SERIES = 50


def plot(call: Call) -> Value:
    args = [arg for arg in (call.args if call.module else call.args[1:]) if not arg.strings]
    if args and len(call.machine.plotted) < MAX_SERIES:
        labels = tuple(call.keywords.get("label", PLAIN).strings[:1])
        call.machine.plotted.append(Leaf(labels, flat(args[:2][-1])))
    return PLAIN


def title(call: Call) -> Value:
    call.machine.axis_titles += [text for arg in call.args[-1:] for text in arg.strings[:1]]
    return PLAIN


def save(call: Call) -> Value:
    machine = call.machine
    paths = paths_of(call.argument(0 if call.module else 1, "fname"))
    series = [Leaf((*machine.axis_titles[:MAX_SERIES], *leaf.labels), leaf.value) for leaf in machine.plotted]
    machine.flow.figures.append(Write(call.origin(Kind.STORED), paths, series, PLAIN, machine.script))
    return clear(call)


def clear(call: Call) -> Value:
    call.machine.plotted, call.machine.axis_titles = [], []
    return PLAIN
