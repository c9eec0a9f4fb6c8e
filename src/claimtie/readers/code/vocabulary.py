"""The words by which results are labelled."""

import re
from functools import lru_cache

WORD = re.compile(r"(?i:f1|r2|r²|top-?\d|m?iou|mAP(?![a-z]))|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")


def terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


AGAINST_REFERENCE = terms(
    "acc accs accuracy accuracies f1 fscore precision recall auc auroc auprc aupr roc iou miou dice jaccard "
    "bleu rouge meteor cider chrf wer cer em psnr ssim lpips mse rmse mae mape smape nrmse nmse rmsd r2 r² "
    "mrr ndcg map hits ece brier nll mcc kappa sensitivity specificity top1 top5 top-1 top-5 error "
    "err absrel "
    "correctness exact epe ari nmi"
)
"""Scores that compare an output with a reference."""
QUALITY = AGAINST_REFERENCE | terms(
    "score scores loss losses perplexity ppl fid success win reward rewards regret pass spearman pearson "
    "correlation robustness fairness faithfulness coherence quality performance forgetting asr satisfaction "
    "improvement calibration consistency fidelity"
)
COST = terms("latency throughput runtime speedup memory energy time seconds ms fps cost flops")
SETTING = terms(
    "threshold thresh target tol tolerance weight weights lambda alpha beta gamma lr eps epsilon seed seeds "
    "config cfg args params hparams hyperparameters settings budget limit timeout patience dropout decay "
    "temperature coef coefficient margin size n num count epochs version id idx level criterion criteria "
    "required requirement goal expected nominal prior bound interval scale factor penalty smoothing momentum"
)
"""A label with one of these names an input, even beside the name of a metric."""
OUTPUTS = terms("pred preds predicted prediction predictions logits probs forecast forecasts yhat")
TRAINING = terms("train training trn")
VALIDATION = terms("val valid validation dev calib calibration cal tune tuning")
TESTING = terms("test testing holdout heldout held unseen")


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    """The lower-case words of a sentence, a key or an identifier."""
    return frozenset(word.lower() for word in WORD.findall(text))
