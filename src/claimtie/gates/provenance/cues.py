"""Words that say what kind of number stands beside them."""

import re


def cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


SETTING_NAMES = (
    r"learning.rates?|lr|batch(?:.sizes?)?|dropout|momentum|(?:weight.)?decay|temperatures?|thresholds?|seeds?|"
    r"warm.?up|dimension(?:s|ality)?|hidden|coefficients?|weights?|tolerance|budgets?|cut.?off|top.[pk]|"
    r"smoothing|clip(?:ping|ped)?|clamp|step.size|noise(?:.levels?)?|radius|stride|patience|timeout|epsilon|"
    r"discount(?:.factor)?|damping|alpha|beta|gamma|lambda|sigma|significance(?:.level)?|学习率|批大小|阈值|种子"
)
METRIC = cue(
    r"\b(?:acc(?:urac(?:y|ies))?|loss(?:es)?|f1|f-?score|precision|recall|au[rp]*c|auroc|m?iou|map|bleu|rouge|"
    r"perplexity|ppl|r?mse|mae|mape|errors?|scores?|fid|psnr|ssim|ece|correlations?|pearson|spearman|kl|"
    r"divergence|speed-?ups?|latency|throughput|runtime|overhead|rewards?|returns?|success|coverage|regret)\b"
    r"|准确率|精度|损失|召回|误差|得分"
)
OUTCOME = cue(
    r"\b(?:achiev|reach|obtain|attain|outperform|improv|reduc|yield|observ|measur|found|averag|drop|gain)\w*"
    r"|达到|提升|提高|降低|下降|取得"
)
RISE = cue(r"\b(?:increas\w*|ris(?:e|es|ing)|rose|rais\w*|higher|larger|grow\w*|grew)\b|提高|上升|增加")
FALL = cue(
    r"\b(?:reduc\w*|decreas\w*|drop\w*|lower\w*|fall\w*|fell|fewer|smaller|declin\w*|cuts?)\b|降低|下降|减少"
)
CHANGE = cue(
    rf"{RISE.pattern}|{FALL.pattern}|[Δ∆]|提升|\b(?:improv|outperform|gain|gap|differ|degrad|fast|slow|speed|"
    r"better|wors|overhead|sav|margin|advantage|boost(?:s|ed)?\b|exceed|surpass|trail|beat|relative|chang|"
    r"delta|penalt|loses|behind|ahead|above|below|more|less|within|points?\b|pp\b|times\b|ratio|factor|"
    r"retain|recover|add(?:s|ed)?\b|contribut|lift|shift|than\b)"
)
AVERAGED = cue(r"\b(?:mean|averag\w*|avg)\b|±|平均|均值")
DEFINED = cue(r"\b(?:defined|computed|calculated) as\b|=|定义为")
STANDARD_ERROR = cue(r"\b(?:standard errors?|std\.? ?err\w*|s\.?e\.?m)\b|标准误")
BEST = cue(r"\b(?:best|max\w*|highest|lowest|min\w*|peak|up to|top|median|single|one seed|seed \d+)\b|最")
QUOTED = cue(
    r"\b(?:reported (?:by|in)|(?:taken|quoted|copied) from|from (?:the |their )?(?:original|respective)|"
    r"published|literature|(?:prior|previous) (?:work|stud)\w*|"
    r"et al\.?,? (?:\S+ ){0,2}(?:report|show|f[io]u?nd))"
)
CITATION = cue(
    r"\[cite\]|\bet al\b|\[\d+(?:[,–-] ?\d+)*\](?<!\[0, 1\])(?<!\[0,1\])|\([A-Z][^()]*, (?:19|20)\d\d\)"
)
OURS = cue(r"\b(?:we|our|ours)\b|本文|我们")
DELTAS = cue(r"\b(?:deltas?|differences?|changes?|gains?|drops?|gaps?|relative to|improvements?)\b|[Δ∆]")
HEDGE = cue(r"[~≈]|\b(?:about|around|roughly|approximately|near(?:ly)?|almost|up to|over|under)\b|约")
ACROSS = cue(r"\b(?:across|on average|averag\w+|overall|pooled|subset|without|when|only)\b")
AGAINST = cue(
    r"\b(?:than|compared (?:to|with)|relative to|versus|vs\.?|over|against|outperform\w*|beat\w*|unlike)\s"
)
EQUAL = cue(r"\b(?:both|same|identical\w*|equal\w*|ties?|tied|match\w*|unchanged|remain\w*|all|each|also)\b")
