"""Say how old something is. The hook imports this at every edit, so it loads no library."""


def age_in_words(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count:,} {unit}{'s' * (count > 1)} ago"
    return "just now"
