from statistics import fmean


def accuracy(truth, predicted):
    return fmean(t == p for t, p in zip(truth, predicted, strict=True))


def macro_f1(truth, predicted):
    scores = []
    for label in sorted(set(truth)):
        hits = sum(t == p == label for t, p in zip(truth, predicted, strict=True))
        scores.append(2 * hits / (truth.count(label) + predicted.count(label)))
    return fmean(scores)
