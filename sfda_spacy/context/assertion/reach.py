"""How far each kind of cue reaches. Every function gives the indexes of the units in scope."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set

from ..matching import DASH, Unit
from ..scope import cover
from ..sentence import Sentence, Verdict
from ..subjects import VERB_GROUP, cover_subject

LONGEST_NAME = 3
LONGEST_GAP = 6
GAPPED = ("frame", "linked")

_IN_SCOPE = Verdict(True, "before", None, True)
_COMPLEMENTS = frozenset({"that", "to", "of", "from"})
_CONTINUING = frozenset({"still", "only", "just", "yet", "how", "what"})
_ORDERS = frozenset({"gives", "keeps"})
_NOUNS = frozenset({"findings", "drugs", "procedures"})
_CLAUSE_EDGE = frozenset({"stop", "line", "scope_ends", "colon"})
_ITEM_EDGE = _CLAUSE_EDGE | {"comma", "finite", "subjects"}


def phrase(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The negation engine's scope, which goes past a comma only towards an "or"."""
    units = sentence.units
    first = cue + 1 + ("colon" in units[cue + 1].roles)
    found = _in_scope(sentence, lambda s: cover(s, cue, first, _IN_SCOPE, tight=True))
    end = sentence.find(first, {f"{flag}.ends"})
    found = [index for index in found if index < end]
    if found and flag == "historical" and units[found[-1] + 1].text == "of":
        # What a past operation was done on is past too: "prior repair of a hernia".
        if "procedures" in units[found[-1]].roles:
            found += phrase(sentence, found[-1] + 1, flag)
    elif found and _is_link(sentence, found[-1] + 1):
        # In "possible toxicity associated with digoxin", the link is in doubt too.
        found.append(found[-1] + 1)
    elif found and _is_bare_item(sentence, found[-1] + 1):
        found += range(found[-1] + 2, sentence.find(found[-1] + 2, {"function", f"{flag}.ends"}))
    return found


def itself(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    return (cue,)


def subject(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    units = sentence.units
    is_empty = units[sentence.skip(cue - 1, VERB_GROUP, -1)].text in ("there", "this", "it")
    if is_empty and units[cue + 1].text in ("for", "of", "about", "regarding", "that"):
        # In "there is a concern for sepsis" the finding follows.
        return (clause if units[cue + 1].text == "that" else phrase)(sentence, cue + 1, flag)
    return _in_scope(sentence, lambda scratch: cover_subject(scratch, cue, _IN_SCOPE))


def predicate(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The complement that follows, or else the subject with its prepositions."""
    after = sentence.units[cue + 1]
    goes_on = sentence.is_content(cue + 1) or after.text in _COMPLEMENTS or _is_cause(after)
    if goes_on and f"{flag}.ends" not in after.roles and not after.text.endswith("ly"):
        return clause(sentence, cue, flag)
    last = sentence.skip(cue - 1, VERB_GROUP, -1)
    first = sentence.find(last, _ITEM_EDGE | {"joiner"}, -1) + 1
    return [*subject(sentence, cue, flag), *range(first, cue)]


def name(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The noun that the cue heads, and those joined to it: "DVT and ulcer prophylaxis"."""
    units = sentence.units
    last = cue - 1 - (sentence.text[slice(*sentence.span(cue - 1))] == "A")  # "Influenza A"
    first = max(sentence.find(last, {"function", "articles"}, -1) + 1, cue - LONGEST_NAME)
    is_joined = first < cue and not units[first - 1].roles.isdisjoint(("and", "or"))
    return range(first - 2 if is_joined and sentence.is_content(first - 2) else first, cue)


def between(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    first = sentence.find(cue - 1, {"function"}, -1) + 1
    return [*range(first, cue), *phrase(sentence, cue, flag)]


def query(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """A mark before a finding or at its end. One that an answer follows ends a question."""
    if sentence.gap(cue) or not sentence.is_content(cue - 1):
        return phrase(sentence, cue, flag)
    is_last = sentence.skip(cue, {f"{flag}.query"}) >= sentence.size
    return name(sentence, cue, flag) if is_last else ()


def trailing(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    units = sentence.units
    after = units[cue + 1]
    if after.roles.isdisjoint(("stop", "comma", "close")) and not after.text.isdigit():
        return ()
    last = sentence.skip(cue - 1, {"comma", "colon", "open"}, -1)
    return range(sentence.find(last, {"function"}, -1) + 1, last + 1)


def answer(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The label of the form field that the cue answers: "Tobacco use: former"."""
    units = sentence.units
    colon = cue - 1 - ("line" in units[cue - 1].roles)
    # The edge between two columns is a unit without text.
    if "\t" in sentence.gap(cue) and sentence.is_content(cue - 1):
        colon = cue
    elif colon < 1 or not ("colon" in units[colon].roles or units[colon].text in ("|", "")):
        return ()
    label = range(sentence.find(colon - 1, _ITEM_EDGE, -1) + 1, colon)
    # In "COPD: former smoker", only the smoking is past.
    is_habit = any(f"{flag}.habits" in units[index].roles for index in label)
    is_whole = units[cue + 1].roles & {"stop", "comma"} or "\t" in sentence.gap(cue + 1)
    return label if is_habit or is_whole else ()


def purpose(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    edge = sentence.find(cue - 1, _ITEM_EDGE | {"preposition", "and"}, -1)
    if sentence.units[edge].text == "for":
        return range(edge + 1, cue)
    # "For nausea, she may take promethazine as needed"
    first = sentence.find(cue - 1, {"stop"}, -1) + 1
    comma = sentence.find(first + 1, {"comma", "finite", "possessives"})
    is_fronted = sentence.units[first].text == "for" and sentence.units[comma].text == ","
    return range(first + 1, comma) if is_fronted and comma < cue else ()


def gapped(sentence: Sentence, cue: int, flag: str, kind: str, closers: Set[str]) -> Iterable[int]:
    """A `frame` reaches over the gap between a cue's two parts, and a `linked` cue beyond it."""
    units = sentence.units
    stop = min(sentence.find(cue + 1, {"stop", "comma"}), cue + LONGEST_GAP + 2)
    for index in range(cue + 1, stop):
        if units[index].text == "given" and units[cue].text == "prn":
            break  # "PRN morphine given for pain" has been needed.
        if not closers.isdisjoint(units[index].text.split()):
            if kind == "linked":
                return clause(sentence, index, flag)
            # "He should return" is advice.
            last = sentence.skip(index - 1 - (units[index - 1].text == "from"), {"be"}, -1)
            return range(cue + 1, index) if last > cue and sentence.is_content(last) else ()
    return ()


def items(sentence: Sentence, cue: int, flag: str) -> Iterator[int]:
    """A list, with whatever describes its items, up to the next verb."""
    units = sentence.units
    first = sentence.skip(cue + 1, {"be", "have", "adverbs"})
    resume = first
    for index in _onward(sentence, first, flag):
        names = units[index].roles
        if index < resume:
            continue
        if units[index].text == "which" and (resume := _after_aside(sentence, index)):
            continue
        is_end = not names.isdisjoint(("finite", "subjects", "scope_ends"))
        if "comma" in names:
            # "H/o asthma, wheezing since this morning"
            end = sentence.find(index + 1, {"function"})
            resume = end if f"{flag}.overrules" in units[end].roles else resume
        if is_end and index > first and f"{flag}.phrase" not in names:
            return
        yield index


def opening(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The list after a word that opens a statement with no verb: "Hx CVA, AF"."""
    units = sentence.units
    first = cue + 1 + (units[cue + 1].text == ":")
    end = sentence.find(first, {"stop", "finite", f"{flag}.ends"})
    is_age = units[cue - 1].text in ("m", "f", "yo", "yom", "yof")
    opens = is_age or not units[cue - 1].roles.isdisjoint(("stop", "colon", "comma"))
    is_list = sentence.is_content(first) and not sentence.is_verb(first)
    return items(sentence, cue, flag) if opens and is_list and not sentence.is_verb(end) else ()


def alternatives(sentence: Sentence, cue: int, flag: str) -> Iterator[int]:
    """The bare names after a cue that opens its statement: "Doubt ACS, PE, dissection"."""
    units = sentence.units
    opener = units[sentence.skip(cue - 1, {"subjects", "auxiliaries", "adverbs"}, -1)]
    if opener.roles.isdisjoint(("stop", "colon")) and opener.text not in ("low", "high"):
        return
    joiner = sentence.find(cue + 1, {"function"})
    while "joiner" in units[joiner].roles:
        first = sentence.skip(joiner, {"joiner"})
        joiner = sentence.find(first, {"function", "states", "affirming", f"{flag}.ends"})
        is_name = 0 < joiner - first <= LONGEST_NAME and units[first].roles.isdisjoint(_ORDERS)
        if not is_name or units[joiner].roles.isdisjoint(("joiner", "stop")):
            return
        yield from range(first, joiner)


def clause(sentence: Sentence, cue: int, flag: str) -> Iterator[int]:
    """Everything up to the start of the next statement."""
    units = sentence.units
    has_verb = "finite" in units[cue].roles
    if units[cue + 1].text == "," and "scope_ends" in units[cue].roles:
        # In "most likely, the anemia is chronic" the doubt is not about the subject.
        cue = max(cue, sentence.find(cue + 2, {"finite", "stop", "comma"}) - 1)
    for index in _onward(sentence, cue + 1, flag):
        names, before = units[index].roles, units[index - 1]
        is_turn = "scope_ends" in names and units[index].text not in _CONTINUING
        if is_turn and "finite" not in before.roles and index > cue + 1:
            return
        if before.text not in ("that", "or") and index > cue + 1:
            is_joined = "joiner" in before.roles
            if "subjects" in names and (is_joined or has_verb and sentence.is_verb(index + 1)):
                return
            if "finite" in names and is_joined:
                return
        has_verb = has_verb or "finite" in names
        yield index


def rest(sentence: Sentence, cue: int, flag: str) -> Iterator[int]:
    """The rest of the sentence, until it turns to the patient."""
    units = sentence.units
    for index in _onward(sentence, cue + 1, None):
        is_joined = "joiner" in units[index - 1].roles or units[index - 1].text == ";"
        if is_joined and "subjects" in units[index].roles:
            return
        yield index


def around(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The statement that a time or place belongs to, whether it opens or closes it."""
    units = sentence.units
    if _is_length(sentence, cue):
        return ()
    own = sentence.find(cue - 1, {f"{flag}.list"}, -1)
    found = [index for index in statement_before(sentence, cue) if index > own]
    opens = len(found) <= LONGEST_NAME and "finite" not in units[cue - len(found) - 1].roles
    after = cue + 1 + units[cue + 1].text[:1].isdigit()
    after += units[after].text == ","
    if opens and ("subjects" in units[after].roles or "finite" in units[after].roles):
        found += clause(sentence, after, flag)
        # "In 2003 he broke his leg and had a clot"
        if found and units[found[-1] + 1].text in ("had", "was", "developed"):
            found += clause(sentence, found[-1] + 1, flag)
    elif units[after].text in ("with", "for") and units[after - 1].text != ",":
        found += phrase(sentence, after, flag)
    verb = min(found, default=cue) - 1
    verbs = (verb - 1, verb) if "finite" in units[verb - 1].roles else (verb,)
    overruled = any(f"{flag}.overrules" in units[index].roles for index in (*verbs, *found))
    return () if overruled or _compares(sentence, cue, found, flag) else found


def _compares(sentence: Sentence, cue: int, scope: Iterable[int], flag: str) -> bool:
    """Both "worse than last year" and "the worst in her life" are about today."""
    before = [sentence.units[index] for index in scope if index < cue]
    if "life" in sentence.units[cue].text:
        return any(unit.text in ("worst", "most") for unit in before)
    return any(f"{flag}.comparisons" in unit.roles for unit in before)


def statement_before(sentence: Sentence, cue: int) -> range:
    """Back to the verb, or to the subject of a passive. Commas are passed in a closed list."""
    units = sentence.units
    last = cue - 1 - (units[cue - 1].text in (",", "(", DASH))
    edge = sentence.find(last, _ITEM_EDGE, -1)
    if any("and" in unit.roles or "or" in unit.roles for unit in units[edge + 1 : cue]):
        edge = sentence.find(edge, _ITEM_EDGE - {"comma"}, -1)
    if units[edge].text == "," and edge == last - 1 and units[last].text.endswith("ed"):
        # "Colon cancer, resected in 2011"
        edge = sentence.find(edge - 1, _ITEM_EDGE, -1)
    if "be" in units[edge].roles:
        verb = sentence.skip(edge, {"finite", "adverbs"}, -1)
        verb = sentence.skip(verb, {"pronouns", "comma"}, -1)
        edge = sentence.find(verb, _ITEM_EDGE | {"and"}, -1)
    return range(edge + 1, cue)


KINDS: dict[str, Callable[[Sentence, int, str], Iterable[int]]] = {
    "phrase": phrase,
    "list": items,
    "opening": opening,
    "alternatives": alternatives,
    "clause": clause,
    "sentence": rest,
    "itself": itself,
    "subject": subject,
    "predicate": predicate,
    "name": name,
    "trailing": trailing,
    "answer": answer,
    "purpose": purpose,
    "between": between,
    "around": around,
    "query": query,
}


def _onward(sentence: Sentence, first: int, flag: str | None) -> Iterator[int]:
    """Units up to a stop or the end of the cue's brackets. A colon opens the lines below it."""
    units = sentence.units
    depth = 0
    style = None
    for index in range(first, sentence.size):
        unit = units[index]
        depth += ("open" in unit.roles) - ("close" in unit.roles)
        if "line" in unit.roles and style is None and units[index - 1].text == ":":
            style = unit.text
        if depth < 0 or ("stop" in unit.roles and unit.text not in (style, None if flag else ";")):
            return
        if f"{flag}.ends" in unit.roles and index > first and not depth:
            return
        if not depth or "function" not in unit.roles:
            yield index


def _after_aside(sentence: Sentence, which: int) -> int:
    """Where a list goes on after ", which was stented,", or 0 if it does not."""
    comma = sentence.find(which, {"comma", "stop"})
    item = sentence.skip(comma, {"joiner"})
    end = sentence.find(item, {"comma", "boundary", "finite"})
    goes_on = (
        item > comma and sentence.is_content(item) and "finite" not in sentence.units[end].roles
    )
    return item if goes_on else 0


def _is_length(sentence: Sentence, cue: int) -> bool:
    """As in "pain for two months prior to surgery"."""
    units, lead = sentence.units, sentence.find(cue - 1, {"function"}, -1)
    counts = cue - lead == 2 or (cue - lead == 3 and units[lead + 1].text == "a")
    return units[lead].text == "for" and counts and units[cue].text.endswith(("prior", "before"))


def _is_cause(unit: Unit) -> bool:
    return " " in unit.text and "circumstances" in unit.roles


def _is_link(sentence: Sentence, index: int) -> bool:
    unit = sentence.units[index]
    return _is_cause(unit) or (sentence.is_verb(index) and "finite" not in unit.roles)


def _is_bare_item(sentence: Sentence, joiner: int) -> bool:
    """Whether "and" adds a word or two that end the statement: "prn nausea and vomiting"."""
    units = sentence.units
    end = sentence.find(joiner + 1, {"function"})
    return (
        "and" in units[joiner].roles
        and end - joiner <= LONGEST_NAME
        and "stop" in units[end].roles
        and all(unit.roles <= _NOUNS for unit in units[joiner + 1 : end])
    )


def _in_scope(sentence: Sentence, apply: Callable[[Sentence], None]) -> list[int]:
    sentence.verdicts = [None] * len(sentence.units)
    apply(sentence)
    return [at for at, verdict in enumerate(sentence.verdicts) if verdict and verdict.negated]
