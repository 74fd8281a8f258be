"""Sizes far above real notes, past which an input is refused before it fills the memory."""

MAX_TEXT = 10_000_000
# A line or an XML file holds escapes and annotations as well as the text.
MAX_LINE = 32_000_000
MAX_NESTING = 100
MAX_COLUMNS = 16_384
# For what cannot be streamed: a workbook, a Word document, a Parquet row group.
MAX_UNPACKED = 1_000_000_000
# Notes shrink about five times. Only long runs of the same bytes come near this ratio.
MAX_RATIO = 500
RATIO_APPLIES_FROM = 16_000_000


def is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > RATIO_APPLIES_FROM and unpacked > MAX_RATIO * packed
