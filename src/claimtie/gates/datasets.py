"""The names of well-known public datasets."""

import re

WELL_KNOWN = re.compile(
    r"(?<![A-Za-z])(?:(?i:(?:fashion.?)?mnist|cifar.?100?|imagenet|svhn|celeba|cityscapes|ade20k|"
    r"kitti|nuscenes|scannet|"
    r"shapenet|modelnet|librispeech|wikitext|openwebtext|hotpotqa|triviaqa|truthfulqa|gsm8k|humaneval|"
    r"mbpp|mmlu|"
    r"hellaswag|winogrande|boolq|sst.?2|mnli|snli|qnli|mrpc|imdb|ag.?news|xsum|ms.?marco|movielens|citeseer|"
    r"waterbirds|civilcomments|chexpert|camelyon|domainnet|office.?home|swe.?bench|advbench|halueval|qm9|"
    r"moleculenet|ogbn|tcga|abide|adni|ptb.?xl|physionet|eurosat|stl.?10|food.?101|conll|multiwoz|"
    r"pubmedqa|medqa)"
    r"|COCO|SQuAD|GLUE|SuperGLUE|MIMIC|Cora|PACS|WMT|FEVER|COMPAS|ISIC|BraTS|NYUv2|CUB|CWRU|"
    r"Natural Questions)(?![a-z])"
)


def named_datasets(text: str) -> list[str]:
    return WELL_KNOWN.findall(text)
