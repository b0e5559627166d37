"""Parse pins, the parts of `sources` or of an Evidence section that a reader can look up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

# `number` is a bare `#70`: an issue or a pull request. `elsewhere` is never looked up.
# `shared` is a record such as `team:D-1`, which only the config can tell from other words.
PinKind = Literal["pull", "issue", "number", "commit", "run", "path", "shared", "elsewhere"]

# What a lookup made of a pin. A pin that nobody could judge has no status.
PinStatus = Literal[
    "found",
    "private-handoff",
    "private-record",
    "missing",
    "not-shared",
    "not-shared-in-public",
    "unchecked",
    "over-cap",
    "on-branch",
    "not-a-pull",
    "not-an-issue",
    "not-merged",
    "other-merge",
]


@dataclass(frozen=True, slots=True)
class Pin:
    kind: PinKind
    name: str
    # A pull request's merge commit, or the commit at which a path is meant.
    commit: str = ""
    # Written like a pin, but so are `retry_limit`, Node.js and "run 500 iterations".
    is_doubtful: bool = False
    # The part of a file that is meant: a symbol, or else a first and a last line.
    symbol: str = ""
    lines: tuple[int, int] | None = None

    def __str__(self) -> str:
        if self.kind == "pull":
            return f"PR {self.name}" + (f" (merge {self.commit[:12]})" if self.commit else "")
        if self.kind == "path":
            lines = "-".join(map(str, dict.fromkeys(self.lines or ())))
            part = f"#{self.symbol}" if self.symbol else f":{lines}" if lines else ""
            return self.name + part + (f"@{self.commit[:12]}" if self.commit else "")
        if self.kind == "commit":
            return f"commit {self.name[:12]}"
        prefixes = {"number": "#", "shared": "", "elsewhere": ""}
        return prefixes.get(self.kind, f"{self.kind} ") + self.name


_HEX = r"[0-9a-f]{7,40}(?![\w-])"
_NUMBER = r"(?=0*[1-9])[0-9]{1,18}(?![\w-]|\.[0-9])"
# Web frameworks name files and folders `[id]`, `(group)` and `$id`.
ROUTE_NAME = r"(?<=/)\[+[\w.]+\]+|(?<=/)\([\w-]+\)(?=/)|(?<=[/.])\$(?-i:[a-z])"
_PATH = rf"(?:[\w.@+~/:#-]++|{ROUTE_NAME})++"
# Words after which `#3` counts something other than issues.
_COUNTED = (
    "task|decision|step|item|option|question|rule|point|attempt|try|phase|case|test|record"
    "|proposal|observation|fact|note|finding|goal|priority|session|build|job|line|number|no\\."
)
# Words after which hex digits name something other than a commit.
_HASHED = "session|trace|span|request|container|image|digest|checksum|md5|etag|uuid|pod"
_PIN = re.compile(
    rf"""
    \[[^\[\]\n]{{0,300}}\]\(<?(?P<link>[^\s()<>]++)[^()\n]{{0,300}}\)
    | <(?:img|video|a)\ [^<>]{{0,300}}?\b(?:src|href)=["']?(?P<embedded>[^\s"'<>]++)[^<>]{{0,300}}>
    | (?<![\w.@+~/:\#$-])(?:
        (?P<url>https?://[^\s<>()`|]++)
      | (?:prs?|pull[ -]requests?)[ :-]{{0,2}}\#?(?P<pull>{_NUMBER})
        (?:,?\ ?\(?merged?(?:\ (?:commit|as|in|at))?:?\ `?(?P<merge>{_HEX})`?)?
      | issues?[ :]{{0,2}}\#?(?P<issue>{_NUMBER})
      | runs?(?:\ id)?[ :]{{1,2}}\#?(?P<run>{_NUMBER})
        (?P<times>\ (?:times|tests|more|of)\b)?
      | commits?[ :]{{1,2}}`?(?P<commit>{_HEX})`?
      | (?=[\w.]++\ \#)(?:{_COUNTED})s?\ \#[0-9]++
      | (?:{_HASHED})(?:[ _-]id)?[ :=]{{1,2}}(?:`{_HEX}`|{_HEX})
      | \#(?P<number>{_NUMBER})
      | (?<![!=])!(?P<gitea_pull>{_NUMBER})
      | (?P<foreign>[\w.-]++/[\w.-]++(?:[\#!]{_NUMBER}))
      | path:?\ (?!`)(?P<named>{_PATH})
      | (?P<word>{_PATH})
    )
    | `(?P<quoted>[^`\n]{{1,300}})`
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BARE_COMMIT = re.compile(r"(?!ed25519\Z)(?=.*[0-9])(?=.*[a-f])[0-9a-f]{7,40}", re.IGNORECASE)
_PATH_PARTS = re.compile(
    r"(?P<path>[^:#]+?)(?P<a>@[0-9a-f]{7,40})?(?P<line>[:#][\w:.#-]+)?(?P<b>@[0-9a-f]{7,40})?",
    re.IGNORECASE,
)
# `:12`, `:12-20`, `:12:5` with a column, and the forges' `#L12-L20` and `#L12C5`.
_LINES = re.compile(r"L?([0-9]{1,9})(?:[:C][0-9]+)?(?:-L?([0-9]{1,9})(?:[:C][0-9]+)?)?")
_PATH_OR_QUOTED = re.compile(rf"(?<=`)[^`\n/ ]*+/[^`\n]* [^`\n]*(?=`)|{_PATH}")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}\Z")
_ABBREVIATIONS = frozenset(("e.g", "i.e", "a.m", "p.m", "a.k.a", "u.s", "n.b", "p.s", "w/"))
_OWN_PAGE = re.compile(
    rf"(?:pulls?/(?P<pull>{_NUMBER})|issues/(?P<number>{_NUMBER})|commit/(?P<commit>{_HEX}))"
    r"(?:[/?#].*)?",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r":| [a-z]")
# A range of commits or an elision; what a build leaves; a host or a symbol; a version; a framework.
_NOT_IN_GIT = re.compile(
    r"(?<![\[.])\.\.|^(?:node_modules|\.?venv|dist|build|target|coverage|tmp|\.git)/"
    r"|\.(?:com|org|net|io|dev|internal|local|[A-Z][a-z]+)\Z"
    r"|\d\.x\Z|^[A-Z]\w*/[A-Z][a-z]+\.js\Z"
)
_CJK = r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]"
# These scripts put no space after a pin. In the middle of a path, or as its symbol, they are
# part of it.
_RUN_ON = re.compile(rf"(?<!{_CJK})(?<!\w#){_CJK}++(?![\w.-]{{0,100}}?(?:/|\.[A-Za-z]))")
_MAX_PATH = 500


def read_pins(text: str) -> tuple[Pin, ...]:
    """List the pins in a text, each once. Record ids are left out: only the memory knows them."""
    text = text if text.isascii() else _RUN_ON.sub(" ", text)
    return tuple(dict.fromkeys(_pins(" ".join(text.replace("**", "").split()))))


def _pins(text: str) -> Iterator[Pin]:
    for match in _PIN.finditer(text):
        group = match.lastgroup
        if group is None or group == "times":
            continue
        value = match[group]
        if group in ("pull", "merge"):
            yield Pin("pull", str(int(match["pull"])), (match["merge"] or "").lower())
        elif group == "gitea_pull":
            yield Pin("pull", str(int(value)))
        elif group == "issue":
            yield Pin("issue", str(int(value)))
        elif group == "number":
            yield Pin("number", str(int(value)))
        elif group == "run":
            is_count = len(value) < 4 and _GOES_ON.match(text, match.end()) is not None
            yield Pin("run", str(int(value)), is_doubtful=is_count)
        elif group == "commit":
            yield Pin("commit", value.lower())
        elif group in ("url", "foreign", "link", "embedded"):
            yield Pin("elsewhere", value.rstrip(".,;:!?"))
        elif group == "quoted":
            yield from _quoted(value.strip())
        elif pin := _word(value.rstrip(".:"), is_named=group == "named" and not _is_prose(match)):
            yield pin


def _is_prose(named: re.Match[str]) -> bool:
    """Tell whether "path" is used as an ordinary word, as in "the happy path works"."""
    word, start = named["named"].rstrip(".:"), named.start()
    return word.isalpha() and word.islower() and start > 1 and named.string[start - 2].isalpha()


def _quoted(text: str) -> Iterator[Pin]:
    if " " in text and "/" in text.split()[0] and _EXTENSION.search(text):
        yield Pin("path", text, is_doubtful=True)
    # `PR 88` is a pin in backticks too, and a command holds whatever paths it names.
    elif (inner := list(_pins(text))) or " " in text:
        yield from inner
    elif pin := _word(text, is_quoted=True):
        yield pin


def _word(word: str, *, is_named: bool = False, is_quoted: bool = False) -> Pin | None:
    marked = is_named or is_quoted
    if len(word) > _MAX_PATH or (word.isalpha() and not marked):
        return None
    if _BARE_COMMIT.fullmatch(word):
        return Pin("commit", word.lower())
    parts = _PATH_PARTS.fullmatch(word)
    if not parts or word.lower() in _ABBREVIATIONS or not any(map(str.isalnum, word)):
        return None
    path, commit = parts["path"], (parts["a"] or parts["b"] or "")[1:].lower()
    has_shape = path.endswith("/") or _EXTENSION.search(path) is not None
    if not (marked or (has_shape and ("@" not in path or "/" in path))):
        return None
    # An absolute path is on somebody's machine, and a dotted first folder is a host.
    is_here = not path.startswith(("/", "~", "../")) and "." not in path.split("/")[0][1:]
    is_nested = "/" in path and is_here and (has_shape or is_named)
    has_line = has_shape and parts["line"] and (is_here or "/" not in path)
    is_certain = bool(commit or ((is_nested or has_line) and not _NOT_IN_GIT.search(path)))
    pin = Pin("path", path.removeprefix("./"), commit, is_doubtful=not is_certain)
    part = (parts["line"] or "").strip(":#")
    if lines := _LINES.fullmatch(part):
        first, last = sorted((int(lines[1]), int(lines[2] or lines[1])))
        return replace(pin, lines=(first, last))
    return replace(pin, symbol=part)


def with_pins_moved(text: str, moves: Mapping[Pin, Pin]) -> str:
    """Respell these path pins in a text, and leave every other character as it is."""
    targets = {str(old): (old, new) for old, new in moves.items()}

    def respelled(match: re.Match[str]) -> str:
        if " " in match[0] and match[0] not in targets:
            return re.sub(_PATH, respelled, match[0])
        word = match[0].rstrip(".:").removeprefix("path:")
        pin = _word(word, is_named=True)
        if not (found := targets.get(word) or targets.get(str(pin))):
            return match[0]
        old, new = found
        if " " in new.name and not match.string[: match.start()].endswith("`"):
            return match[0].replace(word, f"`{new}`", 1)
        if (old.symbol, old.lines) == (new.symbol, new.lines):
            return match[0].replace(old.name, new.name, 1)
        return match[0].replace(word, str(new), 1)

    return _PATH_OR_QUOTED.sub(respelled, text)


def as_local_pin(pin: Pin, full_name: str, url: str) -> Pin:
    """Shorten a pin that names this repository by its URL or full name."""
    if pin.kind != "elsewhere":
        return pin
    name, _, number = pin.name.partition("#")
    if name.lower() == full_name.lower() and re.fullmatch(_NUMBER, number):
        return Pin("number", str(int(number)))
    if pin.name.lower().startswith(f"{url.lower()}/") and (
        page := _OWN_PAGE.fullmatch(unquote(pin.name[len(url) + 1 :]))
    ):
        if page["commit"]:
            return Pin("commit", page["commit"].lower())
        found = Pin("number", str(int(page["pull"] or page["number"])))
        return replace(found, kind="pull") if page["pull"] else found
    return pin
