"""The base class and the value types of everything a user writes in a file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from nfisac.errors import suggest

FARTHEST = 1e8  # metres; a double still holds the phase there


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'; {suggest(str(key), cls.model_fields)}")
        return data


def _three_numbers(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) != 3:
        raise ValueError(f"expected [x, y, z], but there are {len(value)} values")
    return value


def only_version(known: int, files: str) -> AfterValidator:
    def check(version: int) -> int:
        if version != known:
            raise ValueError(f"this nfisac reads version {known} {files}, not version {version}")
        return version

    return AfterValidator(check)


def beside_the_file(path: Path | str, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", "")) / path


RelativePath = Annotated[Path, AfterValidator(beside_the_file)]
Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Vector = Annotated[tuple[Coordinate, Coordinate, Coordinate], BeforeValidator(_three_numbers)]
Decibels = Annotated[float, Field(ge=-200, le=200)]
LowerCase = BeforeValidator(lambda value: str(value).lower())

ORIGIN = (0.0, 0.0, 0.0)
