"""Plants one fault at a time in a sound FD001 configuration."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from claimtie.graph.reproduce import reproduce
from claimtie.schema.reproduce import Binding, Configuration, Entry, ReproduceOptions, Slot
from claimtie.schema.tool import SOURCE, Tool
from claimtie.toolkit.freezing import from_files
from claimtie.toolkit.workspace import Workspace

PLANTED = {path.stem: path for path in sorted(Path(__file__).with_name("planted").glob("*.py"))}
SOUND = Configuration(
    name="sound",
    benchmark="cmapss-fd001",
    task=Binding(component="remaining_life", settings={"cap": 125}),
    transform=Binding(component="scale_channels", settings={"scaling": "standard"}),
    sequencer=Binding(component="sliding_windows", settings={"length": 5}),
    model=Binding(component="mlp", settings={"hidden": [32, 16], "learning_rate": 0.01, "epochs": 3}),
)
# Each fault's slot, and the check that should catch it.
FAULTS: dict[str, tuple[Slot, str]] = {
    "copied_engine": ("datasource", "splits are disjoint"),
    "refitting_scaler": ("transform", "transform is fitted on training data only"),
    "whole_life_scaler": ("transform", "transform sees no future"),
    "joined_windows": ("sequencer", "windows stay in their unit"),
    "centred_windows": ("sequencer", "windows see no future"),
    "detached_layer": ("model", "gradient flow"),
    "deaf_model": ("model", "beats a constant"),
}


@dataclass(frozen=True)
class PlantedWorkspace(Workspace):
    """Trusts the planted components, as if admission had missed their faults."""

    def tools(self) -> list[Tool]:
        return [*super().tools(), *map(self.trusted, PLANTED)]

    def trusted(self, name: str) -> Tool:
        if name not in PLANTED:
            return super().trusted(name)
        tool = from_files(name, {SOURCE: PLANTED[name].read_bytes()})
        parents = tuple(map(super().trusted, ("scale_channels", "sliding_windows", "mlp")))
        return Tool(name, tool.files, tool.hash, "trusted", parents)


def run_with(fault: str | None, data: Path, scratch: Path) -> Entry:
    configuration = SOUND
    if fault == "copied_engine":
        data = _with_test_engine_in_training(data, scratch / "leaky")
    elif fault:
        configuration = SOUND.model_copy(update={FAULTS[fault][0]: Binding(component=fault)})
    file = scratch / f"{fault}.json"
    file.write_text(configuration.model_dump_json())
    options = ReproduceOptions(data=data, out=scratch / "out", seeds=1)
    return reproduce(file, options, workspace=PlantedWorkspace(scratch))[0].entries[0]


def is_caught(fault: str, entry: Entry) -> bool:
    """By its own check, with no failure blamed first on another slot, and before any test score."""
    slot, check = FAULTS[fault]
    blamed = {failure.slots[0] for failure in entry.failures}
    return check in [failure.name for failure in entry.failures] and blamed == {slot} and not entry.trials


def _with_test_engine_in_training(data: Path, copy: Path) -> Path:
    copy.mkdir()
    for file in data.rglob("*_FD001.txt"):
        shutil.copyfile(file, copy / file.name)
    rows = [line.split() for line in (copy / "test_FD001.txt").read_text().splitlines()]
    with (copy / "train_FD001.txt").open("a") as train:
        train.writelines(" ".join(["999", *row[1:]]) + "\n" for row in rows if row[:1] == ["1"])
    return copy
