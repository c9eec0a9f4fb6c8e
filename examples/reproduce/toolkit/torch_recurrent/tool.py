from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray

Array = NDArray[Any]


class TorchRecurrent:
    """An LSTM or GRU over the window's steps, with a linear head on its last state. It needs PyTorch.

    Adam minimises the mean squared error, or the cross-entropy, on shuffled batches.
    """

    slot = "model"

    def __init__(
        self,
        cell: Literal["lstm", "gru"] = "lstm",
        hidden: int = 32,
        learning_rate: float = 0.001,
        epochs: int = 20,
        batch_size: int = 256,
    ) -> None:
        self.cell, self.hidden, self.learning_rate = cell, hidden, learning_rate
        self.epochs, self.batch_size = epochs, batch_size

    def start(self, windows: Array, classes: int, seed: int) -> None:
        torch.manual_seed(seed)
        kind = torch.nn.LSTM if self.cell == "lstm" else torch.nn.GRU
        body = kind(windows.shape[-1], self.hidden, batch_first=True)
        self.network = torch.nn.ModuleDict({"body": body, "head": torch.nn.Linear(self.hidden, classes or 1)})
        self.classes, self.optimiser = (
            classes,
            torch.optim.Adam(self.network.parameters(), self.learning_rate),
        )

    def step(self, windows: Array, targets: Array) -> dict[str, float]:
        output = self._forward(windows)
        if self.classes:
            loss = torch.nn.functional.cross_entropy(output, torch.as_tensor(targets))
        else:
            loss = torch.nn.functional.mse_loss(output.ravel(), torch.as_tensor(targets).float())
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        return {name: float(values.grad.norm()) for name, values in self.network.named_parameters()}

    def fit(self, windows: Array, targets: Array, classes: int, seed: int) -> None:
        self.start(windows, classes, seed)
        for _ in range(self.epochs):
            for batch in torch.randperm(len(windows)).split(self.batch_size):
                self.step(windows[batch.numpy()], targets[batch.numpy()])

    def predict(self, windows: Array) -> Array:
        with torch.no_grad():
            output = self._forward(windows)
        return np.asarray(output.softmax(dim=1) if self.classes else output.ravel(), dtype=float)

    def _forward(self, windows: Array) -> Any:
        states, _ = self.network["body"](torch.as_tensor(windows).float())
        return self.network["head"](states[:, -1])
