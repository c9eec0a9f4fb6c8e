from typing import Any

from numpy.typing import NDArray


class FaultClass:
    """Diagnostics: learn the benchmark's own classes."""

    slot = "task"

    def targets(self, truth: NDArray[Any]) -> NDArray[Any]:
        if truth.dtype.kind != "i":
            raise ValueError("this benchmark has no classes")
        return truth
