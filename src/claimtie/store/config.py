"""The user's own settings: config.toml, overridden by CLAIMTIE_* variables. A project sets none."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import ModelsConfig
from claimtie.schema.options import TraceMode
from claimtie.store.folders import config_dir
from claimtie.store.versioned import load, validating

Words = Annotated[
    list[str],
    NoDecode,
    BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value),
]


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CLAIMTIE_", env_nested_delimiter="__", env_ignore_empty=True
    )

    schema_version: Literal[1] = 1
    reviewer: Words = []
    executor: str | None = None
    trace: TraceMode = "full"
    pinned: Words = []
    """Hashes of the cassettes, replies and baselines that the user vouches for."""
    models: ModelsConfig = ModelsConfig()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def config_file() -> Path:
    return config_dir() / "config.toml"


def load_config() -> Config:
    wrong = "a CLAIMTIE_ variable is wrong: "
    try:
        with validating(wrong):
            return load(config_file(), Config) if config_file().exists() else Config()
    except SettingsError as error:
        raise ClaimtieError(f"{wrong}{error}") from error
