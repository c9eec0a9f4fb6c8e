import numpy as np
from trusted.sliding_windows import SlidingWindows


class CentredWindows(SlidingWindows):
    """Centres each window on its row."""

    slot = "sequencer"

    def __init__(self):
        super().__init__(5)

    def cut(self, series, ends):
        later = [np.minimum(rows + 2, len(one) - 1) for one, rows in zip(series, ends, strict=True)]
        return super().cut(series, later)
