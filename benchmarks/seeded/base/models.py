from collections import Counter
from math import dist
from statistics import fmean


def majority(train_x, train_y, test_x):
    return [Counter(train_y).most_common(1)[0][0]] * len(test_x)


def centroid(train_x, train_y, test_x):
    centres = {}
    for label in sorted(set(train_y)):
        members = [x for x, y in zip(train_x, train_y, strict=True) if y == label]
        centres[label] = [fmean(column) for column in zip(*members, strict=True)]
    return [min(centres, key=lambda label: dist(x, centres[label])) for x in test_x]


def knn(train_x, train_y, test_x, k=15):
    predictions = []
    for x in test_x:
        distances = [dist(x, other) for other in train_x]
        nearest = sorted(range(len(train_x)), key=distances.__getitem__)[:k]
        predictions.append(Counter(train_y[i] for i in nearest).most_common(1)[0][0])
    return predictions
