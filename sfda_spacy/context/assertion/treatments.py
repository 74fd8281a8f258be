"""How far the cues on drugs and procedures reach: "allergic to", "was stopped", "will order".

They reach the name of the treatment, and never the reason for it or the reaction to it. The rules
know few names, so whatever stands in a treatment's place is one, unless it is worded as a finding.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from ..matching import DASH, Unit
from ..sentence import REACH, Sentence
from ..subjects import VERB_GROUP

LONGEST_NAME = 6

_FINDING = re.compile(
    r"(?:itis|[ae]mia|penia|algia|(?<!diagn)osis|iasis|pathy|rrho?ea|pno?ea|omas?|uria|cardia"
    r"|phagia|plegia|paresis|megaly|plasia|tension|toxicity|aches?|spasms?|olism)\Z"
)
_PROCEDURE = re.compile(
    r"(?:[eo]ctom|otom|ostom|plast|scop|graph|metr|pex|rrhaph|trips)(?:y|ies)\Z"
    r"|(?:[^i]o|[^o]o?)grams?\Z(?<!milligrams)(?<!milligram)|(?:desis|centesis)\Z"
)
_DRUG = re.compile(
    r"(?:cillin|m[yi]cin|cycline|oxacin|azole|pril|sartan|[oai]lol|statin|[pf]arin|xaban|gatran"
    r"|grel|grelor|dipine|[es]mide|thiazide|mab|nib|vir|sone|[so]lone|rone|[pl]am|pine|tidine"
    r"|etine|pram|triptan|formin|gliptin|flozin|[lz]ide|utide|dronate|platin|taxel|pentin|profen"
    r"|odone|trexate|caine|terol|osin)s?\Z|\Ace(?:f|ph)a?[a-z]+(?:in|ine|one|ime|ir)\Z"
)
_PERSONS = frozenset({"who", "mr", "mrs", "ms", "man", "woman", "male", "female", "lady", "child"})
_OBJECTS = frozenset({"him", "her", "them", "patient", "the patient", "pt", "you"})
_BE = frozenset({"is", "are", "was", "were", "be", "been"})
_NO_NAME = frozenset({"gives", "pronouns", "articles", "possessives"})
_ORDERS = frozenset({"will", "ill", "well", "should", "must", "told", "instructed", "asked"})
_LINKS = frozenset({"for", "of", "with", "in", "on", "at"})
_IT = ("it", "this", "these")
_FILLERS = VERB_GROUP | {"not", "fillers"}
_ENDS_NAME = frozenset({"function", "keeps", "gives", "times"})
_UNDECIDED = frozenset({"may", "might", "could", "would", "if", "whether", "unless", "without"})

Test = Callable[[Unit], bool]


def is_finding(unit: Unit) -> bool:
    return "findings" in unit.roles or bool(_FINDING.search(unit.text))


def is_procedure(unit: Unit) -> bool:
    return "procedures" in unit.roles or bool(_PROCEDURE.search(unit.text))


def is_drug(unit: Unit) -> bool:
    return "drugs" in unit.roles or bool(_DRUG.search(unit.text))


def treatment(sentence: Sentence, cue: int, flag: str, test: Test | None = None) -> Iterable[int]:
    """The object of "we stopped warfarin", or the subject of "warfarin was stopped"."""
    units = sentence.units
    if _is_undone(sentence, cue, flag):
        return ()
    subject = _subject(sentence, cue)
    first = cue + 1
    if subject is not None and (_is_passive(sentence, cue) or not _has_object(sentence, cue)):
        return _names_before(sentence, subject, test)
    if (named := _antecedent(sentence, cue)) is not None:
        return _name(sentence, named, test)[0]
    if units[first].text in ("on", "at") and units[first + 1].text[:1].isdigit():
        first = sentence.find(first + 1, {"preposition", "stop"})  # "Booked on 3/4 for surgery"
    first += units[first].text in ("for", "on", "of", "from", "with", ":", "against")
    return _names_after(sentence, first, test)


def drug(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    return treatment(sentence, cue, flag, is_drug)


def procedure(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    return treatment(sentence, cue, flag, is_procedure)


def following(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The treatments after the cue, whatever stands before it."""
    first = cue + 1 + (sentence.units[cue + 1].text == ":")
    return () if _is_undone(sentence, cue, flag) else _names_after(sentence, first, None)


def intent(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """What a verb of giving takes: "will start insulin", but not "will treat the pneumonia"."""
    units = sentence.units
    verb = cue + 1
    while verb < cue + LONGEST_NAME and _precedes_verb(units[verb]):
        verb += 1
    if (
        "gives" not in units[verb].roles
        or units[verb + 1].text in _OBJECTS
        and units[verb + 2].text == "to"
    ):
        return _purposes(sentence, verb) if units[cue].text.endswith("ll") else ()
    is_modal = "auxiliaries" in units[cue].roles or units[cue].text.endswith(("ll", "lets"))
    is_infinitive = any(unit.text == "to" for unit in units[cue:verb])
    if not (is_modal or is_infinitive or units[verb].text.partition(" ")[0].endswith("ing")):
        return ()
    if units[verb - 1].text == "be" and (subject := _subject(sentence, cue)) is not None:
        return _names_before(sentence, subject, None)
    # "He might have gout" is a doubt.
    is_doubt = units[verb].text in ("have", "having") and not units[cue].text.endswith("ll")
    return _names_after(sentence, verb, is_procedure if is_doubt else None)


def until(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The drug of "he was on warfarin until March"."""
    units = sentence.units
    lead = sentence.find(cue - 1, {"function", "gives"}, -1)
    verb, is_on = units[lead - 1].text, units[lead].text in ("on", "taking")
    was_taken = units[lead].text == "took" or (is_on and verb in ("was", "were", "been"))
    return _names_after(sentence, lead + 1, None) if was_taken else ()


def replaced(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """The first drug of "switched from A to B", "changed A to B" and "A was changed to B"."""
    units = sentence.units
    first = cue + 1 + (units[cue + 1].text in _OBJECTS and units[cue + 2].text in ("from", "to"))
    first += units[first].text in ("over", "back")
    link = sentence.find(first + (units[first].text == "from"), {"function"})
    link = cue if units[cue].text.endswith(" to") else link
    is_swap = units[cue].text.startswith(("replac", "swap", "substitut"))
    is_link = link == cue or units[link].text in (("with", "by", "for") if is_swap else ("to",))
    new = sentence.skip(link + 1, {"times", "articles"})
    if not is_link or not sentence.is_content(new) or units[new].text[0].isdigit():
        return ()
    if _is_undone(sentence, cue, flag):
        return ()
    if link > first:
        return _names_after(sentence, first + (units[first].text == "from"), None)
    subject = _subject(sentence, cue)
    return () if subject is None else _names_before(sentence, subject, None)


def allergen(sentence: Sentence, cue: int, flag: str) -> Iterator[int]:
    """The names before "allergy", as in "penicillin and sulfa allergies"."""
    units = sentence.units
    if units[cue].text == "allergic" and is_finding(units[cue + 1]):
        return
    last = cue - 1
    while sentence.is_content(last) and not is_finding(units[last]) and cue - last < REACH:
        yield last
        first = max(sentence.find(last, {"function"}, -1), last - 2)
        joiner = sentence.skip(first, {"joiner"}, -1)
        is_shared = units[cue].text.endswith("s") and is_drug(units[joiner])
        if joiner == first or not is_shared:
            return
        last = joiner


def ahead(sentence: Sentence, cue: int, flag: str) -> Iterable[int]:
    """A procedure with a time that is still to come: "repeat CT in 6 months"."""
    units = sentence.units
    last = sentence.skip(cue - 1, {"be", "times"}, -1)
    first = sentence.find(last, {"stop", "comma", "colon", "scope_ends"}, -1) + 1
    if any(_is_past(unit) for unit in units[first : sentence.find(cue + 1, {"stop", "comma"})]):
        return ()
    starts = [first, *(at + 1 for at in range(first, last) if "function" in units[at].roles)]
    found = [at for start in starts for at in _name(sentence, start, is_procedure)[0]]
    return found or _purposes(sentence, cue)


def _purposes(sentence: Sentence, verb: int) -> Iterable[int]:
    """The procedures after "for" in "will be admitted on Monday for a biopsy"."""
    for at in range(verb + 1, sentence.find(verb + 1, {"boundary", "joiner", "circumstances"})):
        if sentence.units[at].text == "for":
            return _names_after(sentence, at + 1, is_procedure)
    return ()


def is_listed(sentence: Sentence, first: int, last: int, only: str) -> bool:
    """Whether a mention is one of the treatments, or the procedures, that its section lists."""
    units = sentence.units
    start = sentence.find(first - 1, {"stop"}, -1) + 1
    item = max(start, sentence.find(first - 1, {"comma", "close"}, -1) + 1)
    end = sentence.find(last + 1, {"function"})
    if is_finding(units[last]) or any("keeps" in unit.roles for unit in units[item:end]):
        return False
    if any("finite" in unit.roles or "causes" in unit.roles for unit in units[item:first]):
        return False
    if only == "procedures":
        clause = units[item : sentence.find(end, {"stop", "comma"})]
        is_told = any("finite" in u.roles or "states" in u.roles or _is_past(u) for u in clause)
        is_told = is_told or any("circumstances" in unit.roles for unit in units[item:first])
        return not is_told and any(map(is_procedure, units[first : last + 1]))
    if _is_reaction(sentence, first, last):
        return False
    is_prose = any("subjects" in unit.roles for unit in units[start:item])
    is_taken = units[first - 1].text in ("on", "for") or "circumstances" in units[first - 1].roles
    return not (is_prose or is_taken)


def _is_reaction(sentence: Sentence, first: int, last: int) -> bool:
    """What follows a drug in brackets, or after a dash or colon, unless it is a drug too."""
    units = sentence.units
    mark = sentence.find(first - 1, {"open", "close", "colon", "stop"}, -1)
    is_bracket = "open" in units[mark].roles
    is_dashed = "colon" in units[mark].roles and sentence.find(mark, {"comma", "stop"}) >= first
    is_remark = mark > 0 and (is_bracket or is_dashed) and sentence.is_content(mark - 1)
    is_class = "classes" in units[mark - 1].roles or is_finding(units[mark - 1])
    return is_remark and not is_class and not any(map(is_drug, units[first : last + 1]))


def _names_after(sentence: Sentence, first: int, test: Test | None) -> Iterator[int]:
    """The names in the list that starts here, past words such as "that he start a course of"."""
    units = sentence.units
    index, is_later = _past_lead_in(sentence, first), False
    while index is not None and index < first + REACH:
        found, end = _name(sentence, index, test)
        if is_later and "finite" in units[end].roles and not _ends_list(sentence, first, index):
            return  # In "stop aspirin, warfarin is continued", a new statement has begun.
        yield from found
        end = sentence.skip(_past_brackets(sentence, end), {"times"})
        item = sentence.skip(end, {"joiner"})
        item += item > end and units[item].text == units[first - 1].text.rpartition(" ")[2] == "to"
        item = sentence.skip(item, {"articles", "possessives", "fillers"}) if item > end else end
        if item == end or not _is_item(sentence, item):
            return
        index, is_later = item, True


def _ends_list(sentence: Sentence, first: int, item: int) -> bool:
    """Whether this is the last of three or more, as in "allergies to A, B and C were noted"."""
    earlier = sentence.units[first : item - 2]
    return "and" in sentence.units[item - 1].roles and any(unit.text == "," for unit in earlier)


def _past_lead_in(sentence: Sentence, index: int) -> int | None:
    """Where the name begins, or None if another verb comes first, as in "to treat the cough"."""
    units = sentence.units
    needs_verb = False
    for at in range(index, min(index + 2 * LONGEST_NAME, sentence.size)):
        unit = units[at]
        is_link = unit.text in ("for", "on", "with") and at > index
        if is_link or "gives" in unit.roles or "passes" in unit.roles:
            needs_verb = False
        elif unit.text == "to" or ("subjects" in unit.roles and at == index + 1):
            needs_verb = True
        elif not (_precedes_verb(unit) or unit.roles & {"articles", "possessives", "subjects"}):
            is_verb = unit.text.endswith("ing") and _opens_name(units[at + 1])
            if unit.text != "that":
                return None if needs_verb or is_verb else at
    return None


def _name(sentence: Sentence, first: int, test: Test | None) -> tuple[range, int]:
    """The words of the treatment that is named here, and where its phrase ends."""
    units = sentence.units
    start = end = first
    while end < first + 2 * LONGEST_NAME:
        unit = units[end]
        if unit.text == "/" and sentence.is_content(end + 1) and end > first:
            end += 1
            continue
        if not _ENDS_NAME.isdisjoint(unit.roles) and not (end == first and "gives" in unit.roles):
            break
        if end > first and _opens_name(unit):
            break
        if "passes" not in unit.roles and unit.text.endswith((" for", " of", " to", " in")):
            return _tested(sentence, start, end + 1, test), sentence.size
        end += 1
        if is_finding(unit):
            start = end  # In "hernia repair" and "pain medicine", the finding is the reason.
    if "reports" in units[end - 1].roles:
        return range(0), end
    return _tested(sentence, start, end, test), end


def _tested(sentence: Sentence, start: int, end: int, test: Test | None) -> range:
    words = sentence.units[start:end]
    return range(start, end) if test is None or any(map(test, words)) else range(0)


def _names_before(sentence: Sentence, last: int, test: Test | None) -> Iterator[int]:
    """The heads of the subject that ends here: the warfarin of "warfarin for a clot"."""
    units = sentence.units
    for _ in range(LONGEST_NAME):
        edge = sentence.find(last, {"function"}, -1)
        while units[edge].text in _LINKS and sentence.is_content(edge - 1):
            edge = sentence.find(edge - 1, {"function"}, -1)
        first = sentence.skip(edge + 1, {"articles", "possessives", "gives"})
        yield from _name(sentence, min(first, last), test)[0]
        last = sentence.skip(edge, {"joiner"}, -1)
        earlier = units[sentence.find(last, {"function"}, -1)]
        is_list = any(unit.text in ("and", "/") for unit in units[last + 1 : edge + 1])
        is_list = is_list or (last < edge and is_drug(units[last]) and _is_closed(sentence, edge))
        opens = not earlier.roles.isdisjoint(("stop", "joiner", "colon", "scope_ends", "adverbs"))
        if not (
            is_list and opens and _is_item(sentence, sentence.find(last, {"function"}, -1) + 1)
        ):
            return


def _is_closed(sentence: Sentence, comma: int) -> bool:
    return "and" in sentence.units[sentence.find(comma, {"and", "finite", "stop"})].roles


def _subject(sentence: Sentence, cue: int) -> int | None:
    """The last word of the cue's subject, or None if that is a person or is left out."""
    units = sentence.units
    last = sentence.skip(cue - 1, _FILLERS, -1)
    if units[last].text == "to" and units[last + 1].text == "be":
        last = sentence.skip(last - 1, _FILLERS | {"hypothetical.intent"}, -1)  # "Had to be"
    if units[last].text in ("which", "that"):
        last -= 1 + (units[last - 1].text == ",")
    elif units[last].text in (DASH, "(", ":", ",") and not _has_object(sentence, cue):
        last -= 1
    if units[last].text == ")":
        last = sentence.find(last, {"open"}, -1) - 1
    if last < 0 or not sentence.is_content(last) or units[last].roles & _NO_NAME:
        return None
    words = units[sentence.find(last, {"function"}, -1) + 1 : last + 1]
    return None if any(unit.text in _PERSONS for unit in words) else last


def _antecedent(sentence: Sentence, cue: int) -> int | None:
    """Where the drug's name starts in "he was on Humira, but it was stopped"."""
    units = sentence.units
    lead = sentence.skip(cue - 1, _FILLERS, -1)
    is_joined = units[lead].roles & {"joiner", "scope_ends"} and units[cue].text.endswith("ed")
    is_elided = is_joined and not _has_object(sentence, cue) and units[cue + 1].text != "for"
    is_elided = is_elided and not _opens_name(units[cue + 1]) and units[cue + 1].text != "to"
    if not (is_elided or units[lead].text in _IT or units[cue + 1].text == "it"):
        return None
    start = sentence.find(lead - 1, {"stop"}, -1) + 1
    for at in range(lead - 1, start - 1, -1):
        is_taken = units[at - 1].text == "on" and bool(units[at - 2].roles & {"be", "gives"})
        is_taken = is_taken or units[at - 1].text in ("took", "taking", "tried", "prescribed")
        is_given = "be" in units[at + 1].roles and units[at + 2].roles & {"gives", "keeps"}
        is_named = is_drug(units[at]) or is_procedure(units[at])
        if sentence.is_content(at) and (is_taken or is_given or is_named):
            return at
    return None


def _is_passive(sentence: Sentence, cue: int) -> bool:
    group = sentence.units[sentence.skip(cue - 1, _FILLERS, -1) + 1 : cue + 1]
    return any(not _BE.isdisjoint(unit.text.split()) for unit in group)


def _has_object(sentence: Sentence, cue: int) -> bool:
    after = sentence.units[cue + 1]
    if after.text in ("that", "to") or "subjects" in after.roles or "gives" in after.roles:
        return not sentence.units[cue].text.endswith("ed") or after.text != "to"
    is_name = sentence.is_content(cue + 1) and not after.text[0].isdigit()
    return is_name and "times" not in after.roles and not after.text.endswith("ly")


def _is_undone(sentence: Sentence, cue: int, flag: str) -> bool:
    """A plan that was carried out, or a stop that was not made or did not last."""
    units = sentence.units
    later = units[cue + 1 : sentence.find(cue + 1, {"stop"})]
    for at, unit in enumerate(later, cue + 1):
        if f"{flag}.undoes" in unit.roles and units[at - 1].text not in ("be", "to"):
            refers_back = units[at + 1].text == "it" or not _has_object(sentence, at)
            link = units[sentence.skip(at - 1, VERB_GROUP | {"fillers", "pronouns"}, -1)]
            if refers_back and link.roles & {"joiner", "scope_ends", "subjects"}:
                return True
    if flag != "historical":
        # "She had the planned biopsy", or "the biopsy that was planned"
        is_attribute = _opens_name(units[cue - 1]) or units[cue - 2].text in ("that", "which")
        verb = units[sentence.find(cue - 2, {"finite", "stop", f"{flag}.undoes"}, -1)]
        is_done = verb.text == "had" or f"{flag}.undoes" in verb.roles
        return is_attribute and is_done and units[cue].text.endswith("ed")
    edge = sentence.find(cue - 1, {"stop", "joiner", "scope_ends"}, -1)
    for unit in units[edge + 1 : cue]:
        is_wish = "hypothetical.intent" in unit.roles and unit.text not in _ORDERS
        if is_wish or "not" in unit.roles or unit.text in _UNDECIDED:
            return True
    # "Hold metoprolol if the pulse is below 50" is an order for a drug that is given.
    return not _is_past(units[cue]) and any(u.text in ("if", "<", "below", "unless") for u in later)


def _precedes_verb(unit: Unit) -> bool:
    is_filler = not unit.roles.isdisjoint(("adverbs", "fillers", "not", "auxiliaries", "be"))
    return "gives" not in unit.roles and (is_filler or unit.text == "to" or unit.text in _OBJECTS)


def _opens_name(unit: Unit) -> bool:
    return not unit.roles.isdisjoint(("articles", "possessives"))


def _is_item(sentence: Sentence, first: int) -> bool:
    """Whether a bare name stands here, and not another order or statement."""
    unit = sentence.units[first]
    is_verb = unit.text.endswith("ed") and (sentence.is_verb(first) or len(unit.text) < 10)
    is_verb = is_verb or (not unit.roles and _opens_name(sentence.units[first + 1]))
    if not sentence.is_content(first) or is_verb or not _ENDS_NAME.isdisjoint(unit.roles):
        return False
    words = sentence.units[first : sentence.find(first, {"function"})]
    return not any(word.roles & {"keeps", "states"} for word in words)


def _is_past(unit: Unit) -> bool:
    word = unit.text.partition(" ")[0]
    return word in ("had", "was", "were", "underwent", "held", "done", "s") or word.endswith("ed")


def _past_brackets(sentence: Sentence, index: int) -> int:
    if "open" not in sentence.units[index].roles:
        return index
    return sentence.find(index + 1, {"close", "stop"}) + 1


KINDS: dict[str, Callable[[Sentence, int, str], Iterable[int]]] = {
    "treatment": treatment,
    "drug": drug,
    "procedure": procedure,
    "following": following,
    "intent": intent,
    "replaced": replaced,
    "allergen": allergen,
    "ahead": ahead,
    "until": until,
}
