import csv
import json
import random
from pathlib import Path
from statistics import fmean

from metrics import accuracy, macro_f1
from models import centroid, knn, majority

SEEDS = [0, 1, 2, 3, 4]


def split(seed):
    with Path("data/balance.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    random.Random(seed).shuffle(rows)
    features = [[int(value) for value in row[:4]] for row in rows]
    labels = [row[4] for row in rows]
    return features[:425], labels[:425], features[425:], labels[425:]


def evaluate(model):
    accuracies, f1s = [], []
    for seed in SEEDS:
        train_x, train_y, test_x, test_y = split(seed)
        predicted = model(train_x, train_y, test_x)
        accuracies.append(accuracy(test_y, predicted))
        f1s.append(macro_f1(test_y, predicted))
    return {"accuracy": round(fmean(accuracies), 4), "macro_f1": round(fmean(f1s), 4)}


results = {
    "majority": evaluate(majority),
    "centroid": evaluate(centroid),
    "knn": evaluate(knn),
}
Path("results/metrics.json").write_text(json.dumps(results, indent=2) + "\n")
