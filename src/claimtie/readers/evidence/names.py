"""What the name of a column or key says of its role."""

import re

SEED = re.compile(
    r"(?i)(?:\w*[_ ])?(?:seed|random[_ ]state|fold|trial|rep|repeat|replicate|run)(?:[_ ]?(?:id|idx|no))?"
)
COUNTER = re.compile(
    r"(?i)(?:\w*[_/ ])?(?:epoch|step|iter|iteration|round|episode|batch|update|generation)"
    r"(?:[_ ]?(?:idx|num))?"
)
"""Counts the progress of a run: the values beside it form a series."""
SETTING = re.compile(
    r"(?i)[a-z]|lr|alpha|beta|gamma|lambda|lam|tau|sigma|eps|epsilon|temp|depth|width|rank|dim|layers?|shots?"
    r"|(?:\w*[_ ])?(?:learning[_ ]rate|temperature|threshold|dropout"
    r"|budget|noise|level|severity|size|decay|horizon)"
    r"|(?:top|n|num)[_ ](?:k|p|layers|heads|shots|clusters|components)"
)
"""A quantity that an experiment varies."""
SAMPLE_ID = re.compile(
    r"(?i)(?:\w*[_ ])?(?:id|idx|index|uid|question|prompt|text|image|filename|sample|example)"
)
