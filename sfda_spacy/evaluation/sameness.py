"""When two records are the same text."""


def squeezed(text: str) -> str:
    """Equal for the marked rows of one sentence, which differ in the spaces around the mention."""
    return "".join(text.casefold().split())
