"""The user's own folders. Nothing in an audited project can move them."""

import os
from pathlib import Path

import platformdirs


def state_dir() -> Path:
    return Path(os.environ.get("CLAIMTIE_STATE_DIR") or platformdirs.user_state_path("claimtie"))


def config_dir() -> Path:
    return Path(os.environ.get("CLAIMTIE_CONFIG_DIR") or platformdirs.user_config_path("claimtie"))
