"""How numbers are written in English notes, for the engines that read them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MOST_TOKENS = 24

CARDINALS = {word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {
    word.replace("ty", "tie") + "th": value for word, value in CARDINALS.items() if value > 12
} | {word: value for value, word in enumerate(_RANKS.split(), 1)}

# Vital signs and tests that are typed with no space before a whole number, as in HR104.
SHORT_NAMES = (
    "bp|sbp|dbp|hr|rr|temp|tmax|sats?|wt|ht|bmi|gcs|ef|lvef|hb|hgb|hct|wbc|wcc|plts?|mcv|inr|na|cl"
    "|bun|cr|glu|gluc|egfr|gfr|crp|esr|ast|alt|alp|ggt|ldh|ldl|hdl|bnp|psa|tsh"
)
# A name that touches its value, in lower case. T38.4 is a temperature, and T12 a vertebra.
GLUED_NAME = (
    rf"(?:{SHORT_NAMES})(?=\d\d)|t(?=(?:3[4-9]|4[0-2]|9[4-9]|10[0-7])(?!\d))|k(?=\d\.\d)"
    r"|[a-z][a-z\d]{0,18}[a-z](?=\d+\.\d)"
)


def read_cardinal(
    words: Sequence[str], start: int, scales: Mapping[str, float], *, short_hundreds: bool = False
) -> tuple[float, int]:
    """The value of the longest number that starts at a token, and the index after it.

    `scales` are the words that multiply, such as "thousand". With `short_hundreds`, "two fifty" is
    250. Without, it is two numbers, as in a clock time.
    """
    total, group, last, end, at = 0.0, 0.0, 0.0, start, start
    while at < min(len(words), start + _MOST_TOKENS):
        if words[at] in scales:
            last = scales[words[at]]
            if last > 100:
                total, group = (total + group * last if group else (total or 1) * last), 0
            else:
                group = (group or 1) * last
        elif words[at] in CARDINALS:
            value = CARDINALS[words[at]]
            if at == start or last >= 100 or (last >= 20 and last % 10 == 0 and value < 10):
                group += value
            elif short_hundreds and at == end == start + 1 and 0 < group < 10 and value >= 20:
                group = group * 100 + value
            else:
                break
            last = value
        else:
            break
        at = end = at + 1
        at += at < len(words) and (words[at] == "-" or (words[at] == "and" and last >= 100))
    return total + group, end
