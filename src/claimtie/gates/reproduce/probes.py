"""Turns what the probe measured into checks, each with the slots that its failure involves."""

from collections.abc import Iterator
from typing import Any

from claimtie.schema.reproduce import SLOTS, Check, Configuration, Slot

# By the probe's name for a leak: the slot, the check's name, and what it means.
LEAKS: dict[str, tuple[Slot, str, str]] = {
    "shared_rows": (
        "datasource",
        "splits are disjoint",
        "a run of test rows also occurs in the training split",
    ),
    "transform_units": (
        "transform",
        "transform is fitted on training data only",
        "after fitting, one unit's values depend on the other units that it is applied to",
    ),
    "transform_future": ("transform", "transform sees no future", "a row's values depend on later rows"),
    "window_units": ("sequencer", "windows stay in their unit", "a window holds another unit's rows"),
    "window_future": ("sequencer", "windows see no future", "a window holds rows after its end"),
}
FIRST_LOSS_FACTOR = 10  # usual initialisations on scaled inputs stay under 3
BEATS_CONSTANT = 0.99
LEARNS_NOISE = 0.5  # shuffled labels leave an error near 1; a small validation set needs the room
UNSCALED = 100  # inputs this large saturate a network whose first weights expect about 1


def check_probe(found: dict[str, Any]) -> list[Check]:
    checks = []
    if fault := found.get("fault"):
        checks.append(Check(stage="dry run", name="runs", passed=False, detail=fault["message"]))
        checks[0].slots = [fault["slot"]]
    else:
        windows = found["windows"]
        detail = f"{windows['count']:,} training windows of shape {' x '.join(map(str, windows['shape']))}"
        checks.append(Check(stage="dry run", name="runs", passed=True, detail=detail))
    for leak, (slot, name, meaning) in LEAKS.items() if "leaks" in found else ():
        leaked = leak in found["leaks"]
        detail = meaning if leaked else "no leak found"
        checks.append(Check(stage="leakage", name=name, passed=not leaked, detail=detail, slots=[slot]))
    # Leaked inputs make any model look odd, and one cause is reported once.
    if "sanity" in found and not found["leaks"]:
        checks += _sanity(found["sanity"], found["windows"]["largest"])
    return checks


def check_failed_call(stage: str, error: str) -> Check:
    """A constructor's error opens with its slot. Otherwise the cost or the fit was at fault."""
    named = [slot for slot in SLOTS if error.startswith(f"{slot}: ")]
    return Check.model_validate(
        {"stage": stage, "name": "runs", "passed": False, "detail": error}
        | {"slots": named or ["model", "sequencer"]}
    )


def attributed(checks: list[Check], configuration: Configuration) -> list[Check]:
    """A failed check names the records of its slots. A passed one involves none."""
    blamed = []
    for check in checks:
        slots = [] if check.passed else check.slots
        records = [
            record.name for slot in slots for record in configuration.assumptions if record.slot == slot
        ]
        blamed.append(check.model_copy(update={"slots": slots, "records": records}))
    return blamed


def _sanity(found: dict[str, Any], largest: float) -> Iterator[Check]:
    slots: list[Slot] = ["transform", "model"] if largest > UNSCALED else ["model"]
    hint = f"; the inputs reach {largest:.3g}" if largest > UNSCALED else ""

    def check(name: str, passed: bool, detail: str, also: tuple[Slot, ...] = ()) -> Check:
        involved = list(dict.fromkeys([*slots, *also]))
        return Check(
            stage="sanity", name=name, passed=passed, detail=detail + hint * (not passed), slots=involved
        )

    if "first_loss" in found:
        loss, expected, dead = found["first_loss"], found["expected_loss"], ", ".join(found["dead"])
        detail = f"{loss:.3g}, where an uninformed model has about {expected:.3g}"
        yield check("first loss", loss <= FIRST_LOSS_FACTOR * expected, detail)
        detail = (
            f"the gradient is zero or not finite in {dead}" if dead else "every weight array has a gradient"
        )
        yield check("gradient flow", not dead, detail)
        detail = "it fits eight windows" if found["memorised"] else "it cannot fit eight windows"
        yield check("memorises a tiny batch", found["memorised"], detail)
    else:
        error, shuffled = found["validation_error"], found["shuffled_error"]
        detail = f"its validation error is {error:.2f} of the best constant's"
        yield check("beats a constant", error < BEATS_CONSTANT, detail, ("sequencer", "transform", "task"))
        detail = f"trained on shuffled labels, its error is {shuffled:.2f} of the best constant's"
        yield check("fails on shuffled labels", shuffled > LEARNS_NOISE, detail)
