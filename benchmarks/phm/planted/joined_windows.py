import numpy as np


class JoinedWindows:
    """Slides over the units joined end to end."""

    slot = "sequencer"

    def ends(self, rows):
        return np.arange(rows)

    def cut(self, series, ends):
        firsts = np.cumsum([0, *map(len, series[:-1])])
        rows = np.concatenate([some + first for some, first in zip(ends, firsts, strict=True)])
        return np.concatenate(series)[np.add.outer(rows, np.arange(-4, 1))]
