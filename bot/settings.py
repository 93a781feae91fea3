"""The host's settings, from the environment or a `.env` file in the current folder."""

from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class HostError(Exception):
    """Something that the host must put right. The message is one sentence."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TURNKEEPER_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    token: SecretStr = Field(default=SecretStr(""), validation_alias="DISCORD_TOKEN")
    data: Annotated[Path, BeforeValidator(lambda path: Path(path).expanduser())] = user_data_path("turnkeeper", False)
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode, BeforeValidator(lambda ids: ids and ids.split(","))] = None
    commands_per_minute: int = Field(default=60, ge=1)

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if self.shard_ids and not all(0 <= shard < (self.shard_count or 0) for shard in self.shard_ids):
            raise ValueError("each of TURNKEEPER_SHARD_IDS must be below TURNKEEPER_SHARD_COUNT")
        return self

    @property
    def first_shard(self) -> int:
        return min(self.shard_ids or [0])

    def serves(self, server: int) -> bool:
        """Whether Discord sends this server's events to this process."""
        return not self.shard_ids or (server >> 22) % (self.shard_count or 1) in self.shard_ids


def load() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise HostError("The .env file is not UTF-8 text; save it again as UTF-8.") from None
    except ValidationError as error:
        # Only the name and the rule: pydantic's own message would quote the input, token and all.
        first = error.errors()[0]
        name = f"TURNKEEPER_{str(first['loc'][0]).upper()}" if first["loc"] else "A setting"
        raise HostError(f"{name} is wrong: {first['msg'].removeprefix('Value error, ')}.") from None
