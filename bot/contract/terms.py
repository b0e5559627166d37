"""Turn text into the terms that are indexed and looked up.

The HTML page is given these tables, so their patterns must also be valid in JavaScript.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from bot.contract.text import search_form, unwrap

# These scripts have no spaces, or join particles to their words, so letters are taken in pairs.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_SIGNS = r"\x00-\xbf×÷،؛؟۔।॥\u2000-\u2bff\u3000-\u3040\u30fb\ud800-\udfff\ufe00-\uffff🀀-🫿"
WORD = rf"([{UNSPACED}]+)|((?:[a-z0-9]|[^{_SIGNS}{UNSPACED}])+)"
_ASCII_WORD = "(?!)()|([a-z0-9]+)"
CAMEL_CASE = "(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
COMPOUND = "(?<![a-z0-9])[a-z0-9]+(?:[-_]+[a-z0-9]+)+"
# Each is removed or replaced in turn. The last stands in for a stemmer of other alphabets.
ENDINGS = (
    ("(?<=..)ie[sd]$", "y"),
    ("(?<=.[^su])s$", ""),
    ("(?<=[a-z]{3})ing$|(?<=[a-z]{2}[^e])ed$", ""),
    ("(?<=[a-z]{4}ur|[a-z]{2}ment)(?:ation|able|al)$", ""),
    ("(?<=[a-z]{4})(?:ly|ness|ment|ful)$", ""),
    ("(?<=[a-z]{4})(?:i[sz](?:ation|er?)?|at(?:ion|or|e)?|[ai]ble|ity|ive|ion|al|ure?|er)$", ""),
    ("(?<=...)e$", ""),
    ("(?<=..u)s$", ""),
    ("(?<=..)y$", "i"),
    (r"(?<=..([a-z]))\1$", ""),
    ("(?<=^[^a-z0-9]{5}).+|(?<=[а-я]{3})[аеиоуыьэюя]+$", ""),
)
# A task's grammar. It is searched for only if there is nothing else.
STOP_WORDS = """
    a about after again all also am an and any are as at be because been before being both but by
    can could d did do does doing don each for from had has have he her here him his how i if in
    into is it its just let ll m me more most my no nor not now of on once only or other our out
    over re s same she should so some such t than that the their them then there these they this
    those through to too until up us ve very was we were what when where which while who whom why
    will with would you your
"""
BETWEEN_WORDS = "['’\"(),.:;!?]"
# Japanese writes its grammar in hiragana.
STOP_PATTERN = r"[\u3041-\u309f]+"
# What people say to an agent whatever the subject. These rank, but make no record close.
ROUTINE_WORDS = """
    actually add ahead already alternative answer anything anyway approach ask back begin better bit
    branch bug build call carry change check clean code comment commit continue day diff done double
    draft error everything explain extra fail file fine finish first fix format get give go going
    good got great green hello help hey hi hold idea instead issue keep know last later latest leave
    left like line lint list little long look main make master maybe mean merge message mind minute
    morning need never new next nice ok okay one open option output pass perfect plan please pr
    problem proceed pull push put question quick read ready really reason rebase recommendation
    remove rerun rest result revert right run said say second see sense ship short show simple
    simply skip small something sorry sound squash stage start step still stop summarise summarize
    summary sure take tell test thank thing think third three time today tomorrow touch try two typo
    understand undo update use used using wait want way went work write wrong yes yesterday yet
"""
NO_SUBJECT = r"[0-9]+|.|[\u3041-\u309f]+"
_EXCERPT_LENGTH = 300
_SENTENCE_END = r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*[-*|#])"


def terms_of(text: str) -> str:
    """Give a text's terms, with spaces between them."""
    return " ".join(map(_terms_of_word, unwrap(text).split()))


@lru_cache(maxsize=100_000)
def _terms_of_word(word: str) -> str:
    # `rateLimit` and `rate-limit` are found by each part, and by `ratelimit`.
    form = search_form(re.sub(CAMEL_CASE, "-", word))
    terms = [re.sub("[-_]", "", compound) for compound in re.findall(COMPOUND, form)]
    pairs: list[str] = []
    for unspaced, spaced in re.findall(_ASCII_WORD if form.isascii() else WORD, form):
        terms += [spaced] if spaced else []
        pairs += (unspaced[n : n + 2] for n in range(len(unspaced) - 1))
        # One Chinese character can be a word.
        pairs += (one for one in unspaced if "\u3400" <= one <= "\u9fff" or one == unspaced)
    return " ".join([*map(_stem, terms), *pairs])


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    for ending, replacement in ENDINGS:
        word = re.sub(ending, replacement, word, count=1)
    return word


def query_terms(text: str) -> list[str]:
    """List a task's terms in their order, without its grammar."""
    stop_words = {"", *STOP_WORDS.split()}
    words = text.split()
    telling = (w for w in words if not stop_words.issuperset(re.split(BETWEEN_WORDS, w.lower())))
    terms = " ".join(map(_terms_of_word, telling)).split()
    terms = [term for term in terms if not re.fullmatch(STOP_PATTERN, term)]
    return terms or " ".join(map(_terms_of_word, words)).split()


def subjects_among(terms: Collection[str]) -> set[str]:
    """Keep the terms that say what a text is about."""
    # A stem starts as its word does, so few of these need stemming.
    starts = tuple(term[:2] for term in terms)
    routine = {_stem(w) for w in (STOP_WORDS + ROUTINE_WORDS).split() if w.startswith(starts)}
    return {term for term in terms if term not in routine and _can_be_subject(term)}


def telling_terms(text: str) -> set[str]:
    """Give the terms by which to compare two texts, which may differ in just a number."""
    return set(filter(_can_be_subject, terms_of(text).split())) - _stop_terms()


@cache
def _stop_terms() -> set[str]:
    return set(terms_of(STOP_WORDS).split())


@lru_cache(maxsize=100_000)
def _can_be_subject(term: str) -> bool:
    return not re.fullmatch(NO_SUBJECT, term)


def excerpt(text: str, terms: Collection[str]) -> str:
    """Give a short text whole, and of a long one the passage that has most of these terms."""
    if len(text) > _EXCERPT_LENGTH:
        # A sentence that is too long is cut into pieces, so that the match stays in sight.
        piece = rf"(?s).{{1,{_EXCERPT_LENGTH // 2}}}(?:\s|$)|.{{1,{_EXCERPT_LENGTH // 2}}}"
        parts = [part for each in re.split(_SENTENCE_END, text) for part in re.findall(piece, each)]
        counts = [len(set(terms_of(part).split()).intersection(terms)) for part in parts]
        best = counts.index(max(counts))
        text = "… " * bool(best) + " ".join(parts[best:])
    line = unwrap(text)
    return line[:_EXCERPT_LENGTH] + "…" * (len(line) > _EXCERPT_LENGTH)
