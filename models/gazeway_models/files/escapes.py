"""The apostrophe that keeps a cell text in a spreadsheet, and its removal on the way back."""

import re

AS_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d+\.0")  # 1.23457E+11, or 12.0 for 12
# Also after a semicolon, tab or new line, where some spreadsheets begin a cell of their own.
_CELL = r"(^|[;\t\r\n])"
# Text that looks escaped is escaped once more, so that `unescaped` gives it back as it was.
_RISKY = rf"(?='*(?:[ \"]*[=+@-]|(?:{AS_NUMBER.pattern})$))"
_UNESCAPED = re.compile(rf"{_CELL}{_RISKY}|^(?=[\t\r])")
_ESCAPED = re.compile(f"{_CELL}'{_RISKY}")


def escaped(text: str) -> str:
    return _UNESCAPED.sub(r"\1'", text)


def unescaped(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "'" in text else text
