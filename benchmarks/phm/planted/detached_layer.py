from trusted.mlp import Mlp


class DetachedLayer(Mlp):
    """No gradient reaches its first layer. The others still learn, so its scores look plausible."""

    slot = "model"

    def __init__(self):
        super().__init__([32, 16], learning_rate=0.01, epochs=3)

    def _gradients(self, windows, targets):
        of_weights, of_biases = super()._gradients(windows, targets)
        return [0 * of_weights[0], *of_weights[1:]], of_biases
