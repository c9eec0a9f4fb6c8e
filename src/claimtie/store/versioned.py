"""Loads the files that claimtie stores and users edit, with errors that name the file."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.store.decoding import decode

Model = TypeVar("Model", bound=BaseModel)
VERSION_FIELDS = ("schema_version", "version")


def load(path: Path, model: type[Model]) -> Model:
    """Read a TOML or JSON file as `model`, whose version field's default is the newest known version."""
    data = parse(path)
    for name in VERSION_FIELDS:
        field = model.model_fields.get(name)
        if field and isinstance(data.get(name), int) and data[name] > field.default:
            raise ClaimtieError(f"{path} has format version {data[name]}, from a newer claimtie: upgrade")
    with validating(f"{path}: "):
        return model.model_validate(data)


def parse(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
        data = tomllib.loads(decode(content)[0]) if path.suffix.lower() == ".toml" else json.loads(content)
    except OSError as error:
        raise ClaimtieError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError, UnreadableError) as error:
        raise ClaimtieError(f"cannot read {path}: {error}") from error
    if not isinstance(data, dict):
        raise ClaimtieError(f"cannot read {path}: it should hold one object")
    return data


@contextmanager
def validating(prefix: str = "") -> Iterator[None]:
    """A value that a model refuses is a bad call or input, told by its first problem."""
    try:
        yield
    except ValidationError as error:
        raise ClaimtieError(prefix + first_problem(error)) from error


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]
