"""Write one record in every spelling that the contract accepts."""

from hypothesis import settings
from hypothesis import strategies as st

from tests.support.samples import record

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)

STATEMENT = "Should invoice numbers come from the database sequence?"
FIELDS = {
    "author": ["mira (human)"],
    "sources": ["PR 88 (merge 9c41d7a)", "issue 70"],
    "scope": ["project billing", "path services/invoices/"],
    "evidence_date": ["2024-03-04"],
    "visibility": ["private"],
    "rights_assumed": ["member"],
    "uncertainty": ["not tried with more than one currency"],
    "supersedes": ["Q-1"],
}
OLD = record("Q-1", kind="open-question", status="superseded", superseded_by="Q-2")
CLEAN = record("Q-2", STATEMENT, "open-question", **{k: ", ".join(v) for k, v in FIELDS.items()})
DATES = [
    "2024-03-04",
    "2024/03/04",
    "2024-03-04 14:05",
    "2024-03-04T14:05:00Z",
    "4 Mar 2024",
    "March 4, 2024",
]


@st.composite
def spellings(draw, visibility="private", followed_by=OLD):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    def dressed(word):
        return pick("{}", "`{}`", "**{}**").format(pick(word, word.upper(), word.title()))

    def field(name, parts):
        key = "source" if name == "sources" and pick(0, 1) else name.replace("_", pick(*"_ -"))
        key = pick("{}:", "**{}:**", "**{}**:", "`{}`:").format(pick(key, key.capitalize()))
        if name == "evidence_date":
            value = " " + dressed(pick(*DATES))
        elif name in ("visibility", "rights_assumed", "supersedes"):
            value = " " + dressed(parts[0])
        else:
            line = ", ".join(parts)
            nested = "".join(f"\n  {pick(*'-*')} {part}" for part in parts)
            value = pick(f" {line}", " " + line.replace(" ", "\n  ", 1), nested)
        return f"{pick(*'-*+')} {key}{value}"

    wanted = FIELDS | {"visibility": [visibility]}
    if visibility is None:
        del wanted["visibility"]
    separator = pick(" · ", "·", " • ", " | ", " - ", " – ", " — ")
    words = (pick(*DATES), pick("open-question", "open question"), "Q-2", "current")
    level = pick(2, 3, 4)
    title = separator.join(map(dressed, words))
    heading = pick(f"{'#' * level} {title}", f"{'#' * level} {title} ##", f"{title}\n---")
    fields = pick("\n", "\n\n").join(
        field(*item) for item in draw(st.permutations(list(wanted.items())))
    )
    statement = pick(STATEMENT, STATEMENT.replace(" from ", "\nfrom "))
    body = pick(f"{fields}\n\n{statement}", f"{statement}\n\n{fields}", f"{fields}\n{statement}")
    top = pick("", "# Billing\n\n", "---\ntitle: x\n---\n", "<!-- keep sorted -->\n")
    text = f"{top}{heading}{pick(chr(10), chr(10) * 2)}{body}{pick('', chr(10), chr(10) + '---', chr(10) * 2 + '---')}\n{followed_by}"
    lines = text.rstrip("\n").split("\n")
    text = "".join(line + pick("", "", " ", "\u00a0") + pick("\n", "\r\n") for line in lines)
    text = text.replace(": ", pick(": ", ":\u00a0"))
    return pick("", "\ufeff") + pick(text, text.rstrip())
