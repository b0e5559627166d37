"""Define and parse a repository's config, `.github/onrecord.yml`."""

import re
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from bot.contract.findings import Level
from bot.contract.paths import DEFAULT_MEMORY, FULL_NAME, is_pattern
from bot.contract.rules import RULES, Rule
from bot.contract.text import Unreadable, code, nearest
from bot.contract.yaml_text import read_yaml

# In an owner's file, these speak of the `.github` repository or of the file itself.
NOT_INHERITED = ("public", "locked")


def _word(value: object) -> object:
    # YAML reads a bare `off` as false.
    return "off" if value is False else value.strip().lower() if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _pattern(value: str) -> str:
    pattern = value.strip().replace("\\", "/").removeprefix("./").lstrip("/")
    if not pattern or ".." in pattern.split("/"):
        raise ValueError("should be a path inside the repository")
    last = pattern.rpartition("/")[2]
    is_folder = not is_pattern(last) and "." not in last[1:]
    return f"{pattern.rstrip('/')}/**/*.md" if is_folder else pattern


def _rule_name(name: str) -> str:
    if name not in RULES:
        raise ValueError(f"is not a rule{nearest(name, RULES)}")
    return name


def _shared_name(name: str) -> str:
    # `path:D-1` is a pin of another kind.
    if not re.fullmatch(r"[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*", name) or name == "path" or name[40:]:
        raise ValueError("should be named by one short word, such as `team`, but not `path`")
    return name


def _repository(full_name: str) -> str:
    if not FULL_NAME.fullmatch(name := full_name.strip().removesuffix(".git")):
        raise ValueError("should be a repository on the same forge, written as OWNER/NAME")
    return name


def _lockable(key: str) -> str:
    keys = [
        *(name for name in Config.model_fields if name not in NOT_INHERITED),
        *(f"rules.{name}" for name in RULES),
        *(
            f"{name}.{inner}"
            for name, field in Config.model_fields.items()
            if isinstance(field.default, _Section)
            for inner in type(field.default).model_fields
        ),
    ]
    if key not in keys and not re.fullmatch(r"(?:shared|identities)\..+", key):
        raise ValueError(f"lists {code(key)}, which cannot be locked{nearest(key, keys)}")
    return key


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("is not a time zone such as `Europe/Berlin`") from None
    return name


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}


class HandoffConfig(_Section):
    label: str = Field(
        "handoff", min_length=1, max_length=50, description="The label that marks a handoff."
    )


class GuardConfig(_Section):
    mode: Annotated[Literal["revert", "alert", "off"], BeforeValidator(_word)] = Field(
        "revert", description="What to do when private records go public."
    )
    property: str | None = Field(
        None,
        pattern=r"^[\w$#-]{1,75}$",
        description="An organisation custom property to keep at the audit's verdict (GitHub).",
    )


class DigestConfig(_Section):
    enabled: bool = Field(True, description="Whether to post the monthly digest.")
    timezone: Annotated[str, AfterValidator(_zone)] = Field(
        "UTC", description="The time zone in which months begin and end."
    )


class DashboardConfig(_Section):
    enabled: bool = Field(False, description="Whether to keep the `Memory dashboard` issue.")


class IdentityConfig(_Section):
    kind: Annotated[Literal["human", "agent"], BeforeValidator(_word)] = Field(
        description="Whether the account is a person's or an agent's."
    )
    names: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = Field(
        (), description="The names that stand for it in a record's `author`."
    )


class IndexConfig(_Section):
    reinforced_min: int | None = Field(
        None, ge=1, description="Records reinforced fewer times fold into one line of the index."
    )


_Patterns = Annotated[
    tuple[Annotated[str, Field(max_length=300), AfterValidator(_pattern)], ...],
    BeforeValidator(_as_list),
]


class Config(_Section):
    memory: _Patterns = Field(
        (DEFAULT_MEMORY,),
        min_length=1,
        max_length=50,
        description="Patterns of the memory files. A folder stands for the Markdown files in it.",
    )
    documents: _Patterns | None = Field(
        None,
        max_length=50,
        description="Patterns of the ADRs, notes and agents' instructions, in place of the usual "
        "folders. `[]` reads none.",
    )
    strict: bool = Field(False, description="Whether gaps in a record are errors.")
    layout: Annotated[Literal["shared-file", "file-per-record"], BeforeValidator(_word)] = Field(
        "shared-file", description="Whether new records share a file, or each gets its own."
    )
    ids: Annotated[Literal["sequential", "random"], BeforeValidator(_word)] = Field(
        "sequential", description="Whether new ids are like `D-32` or like `D-k7m3q`."
    )
    public: bool = Field(
        False,
        description="Whether the repository is public, or will be. If so, `check` acts as with "
        "`--public`, and a private write is refused. A forge that says it is public "
        "overrules `false`.",
    )
    rules: dict[
        Annotated[str, AfterValidator(_rule_name)],
        Annotated[Literal["error", "warning", "note", "off"], BeforeValidator(_word)],
    ] = Field({}, description="A level for any rule, by its name.")
    unexamined_after_days: int = Field(
        90, ge=0, description="After how many days without a check a record is unexamined."
    )
    handoff: HandoffConfig = HandoffConfig()
    guard: GuardConfig = GuardConfig()
    digest: DigestConfig = DigestConfig()
    dashboard: DashboardConfig = DashboardConfig()
    index: IndexConfig = IndexConfig()
    identities: dict[Annotated[str, BeforeValidator(str)], IdentityConfig] = Field(
        {}, description="Who is who, by forge login: a `kind`, and the `names` in their records."
    )
    shared: dict[
        Annotated[str, BeforeValidator(_word), AfterValidator(_shared_name)],
        Annotated[str, AfterValidator(_repository)],
    ] = Field(
        {},
        description="Other repositories' memories to read, as in `team: acme/handbook`.",
    )
    locked: Annotated[
        tuple[Annotated[str, AfterValidator(_lockable)], ...], BeforeValidator(_as_list)
    ] = Field((), description="Only in an owner's config: the keys that no repository may change.")

    def level(self, rule: Rule) -> Level | Literal["off"]:
        default = "error" if self.strict and rule.is_gap else rule.level
        return self.rules.get(rule.name, default)

    def with_memory_of(self, other: "Config") -> "Config":
        patterns = tuple(dict.fromkeys((*self.memory, *other.memory)))
        return self.model_copy(update={"memory": patterns})

    def with_shared_of(self, other: "Config") -> "Config":
        return self.model_copy(update={"shared": other.shared | self.shared})

    def made_strict(self, strict: bool) -> "Config":
        return self.model_copy(update={"strict": True}) if strict else self


def read_config(data: bytes) -> Config:
    """Parse a config. Raises `Unreadable`, whose message continues a sentence about the file."""
    given = read_yaml(data)
    try:
        return Config.model_validate({} if given is None else given)
    except ValidationError as error:
        raise Unreadable(_explained(error.errors()[0])) from None


def _explained(error: Any) -> str:
    place = [str(part) for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    if not place:
        return "should be a mapping of keys to values"
    key = code(".".join(place))
    if error["type"] == "extra_forbidden":
        section: Any = Config.model_fields[place[0]].annotation if len(place) > 1 else Config
        section = IdentityConfig if place[0] == "identities" else section
        return f"has the unknown key {key}{nearest(place[-1], section.model_fields)}"
    if error["type"] == "missing":
        return f"lacks {key}"
    if error["type"] in ("model_type", "dict_type"):
        return f"has a wrong {key}: it should be a mapping of keys to values"
    reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"has a wrong {key}: it {reason[0].lower()}{reason[1:]}".replace("it string", "it")


def with_public(text: str, is_public: bool) -> str:
    """Set `public` in a config's text. Raises `Unreadable` if no line of its own can do that."""
    line, line_end = f"public: {str(is_public).lower()}", "\r\n" if "\r\n" in text else "\n"
    edited, count = re.subn(r"(?m)(?<![^\n\ufeff])public *:[^\r\n]*", line, text)
    if not count:
        edited = text + line_end * bool(text and not text.endswith("\n")) + line + line_end
    read_config(edited.encode())
    return edited
