"""The operator's settings: a TOML file, overridden by `INGO_*` environment variables."""

import os
import tomllib
from pathlib import Path
from zoneinfo import available_timezones

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from ingo_bot.events import Language
from ingo_lexicon.errors import IngoError

CONFIG_FILE = Path("ingo.toml")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INGO_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True)

    discord_token: SecretStr | None = Field(None, description="The Discord bot's token. Discord starts when it is set.")
    discord_training_permission: bool = Field(
        False,
        description="Set only if Discord has permitted you to train on message content (developer policy, rule 21). "
        "Without it, nothing is fitted to Discord's text. Unsetting it erases what was collected under it.",
    )
    discord_shards: int | None = Field(None, ge=1, description="Gateway shards. Discord chooses when it is not set.")
    slack_bot_token: SecretStr | None = Field(None, description="The Slack app's bot token (xoxb-).")
    slack_app_token: SecretStr | None = Field(None, description="The Slack app-level token for Socket Mode (xapp-).")
    slack_user_token: SecretStr | None = Field(
        None, description="A workspace admin's user token (xoxp-). Only needed to delete members' messages."
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("ingo"),
        description="The folder of the database and models. By default, your system's folder for application data.",
    )
    key: SecretStr | None = Field(None, description="The encryption key itself, as in the key file, which it replaces.")
    key_file: Path | None = Field(
        None, description="The encryption key's file, made on the first start. By default, `ingo.key` in `data_dir`."
    )
    language: Language = Field("en", description="A community's language (en or ja) until its set-up chooses one.")
    timezone: str = Field(
        "UTC", description="The time zone of cards, such as Asia/Tokyo, until a community's set-up chooses one."
    )
    encoder: bool | Path = Field(
        True,
        union_mode="left_to_right",
        description="Whether doubtful messages get a second reading by the encoder, or the folder of its base weights.",
    )
    retention_days: int = Field(30, ge=1, le=3650, description="Days until stored text is erased.")
    retrain_hours: float = Field(24, gt=0, le=8760, description="Hours between a community's retraining runs.")
    retrain_messages: int = Field(1_000_000, ge=1, description="The most messages, newest first, that a run reads.")
    retrain_timeout_minutes: float = Field(120, gt=0, description="A run that takes longer is stopped.")
    cluster: str | None = Field(
        None, description="A Dask scheduler's address, to retrain there. Needs `ingo[cluster]`."
    )
    http_port: int | None = Field(None, ge=0, le=65535, description="Serve /health and /metrics on this port.")
    http_host: str = Field("127.0.0.1", description="The address on which /health and /metrics listen.")

    @field_validator("data_dir", "key_file")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("timezone")
    @classmethod
    def _check_timezone(cls, name: str) -> str:
        return name if name == "UTC" else timezone_named(name)  # listing the zones takes a while

    def may_learn(self, community: str) -> bool:
        """Whether the community's platform allows training on its text."""
        return self.discord_training_permission or not community.startswith("discord:")


def timezone_named(name: str) -> str:
    """The proper spelling of an IANA time zone's name. Raises ValueError."""
    if found := next((zone for zone in available_timezones() if zone.lower() == name.lower()), None):
        return found
    raise ValueError("there is no such time zone")


def load_settings(path: Path | None = None, *, no_encoder: bool = False) -> Settings:
    """Read `path`, or else the file that INGO_CONFIG names, or else `ingo.toml` if there is one."""
    if path is None and (named := os.environ.get("INGO_CONFIG")):
        path = Path(named)
    if path is None and CONFIG_FILE.exists():
        path = CONFIG_FILE
    written = _read(path) if path else {}
    in_environment = {name.upper() for name, value in os.environ.items() if value}
    try:
        given = {name: value for name, value in written.items() if f"INGO_{name.upper()}" not in in_environment}
        return Settings(**given | ({"encoder": False} if no_encoder else {}))  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        where = f"INGO_{name.upper()}" if f"INGO_{name.upper()}" in in_environment else f"{name} in {path}"
        reason = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"].lower()
        raise IngoError(f"{where}: {reason}") from None


def _read(path: Path) -> dict[str, object]:
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise IngoError(f"Cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise IngoError(f"{path} is not valid TOML in UTF-8: {error}") from None
    for name in ("data_dir", "key_file", "encoder"):
        if isinstance(written.get(name), str):
            # Relative to the file, so that every command finds the same data from any folder.
            written[name] = path.resolve().parent / Path(written[name]).expanduser()
    return written
