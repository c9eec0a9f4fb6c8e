import numpy as np
from trusted.scale_channels import ScaleChannels


class RefittingScaler(ScaleChannels):
    """Scales the test split by the test split's own statistics."""

    slot = "transform"

    def apply(self, series):
        rows = np.concatenate(series)
        return [(one - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-6) for one in series]
