"""Users' text on its way in and out."""

import json
import re


def decoded(raw: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32. No code page is guessed: detectors take many a short formula in UTF-8 for one."""
    return re.sub(r"\r\n?", "\n", raw.decode(json.detect_encoding(raw), errors))


def plain(text: object) -> str:
    """On one line, without the characters that steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", str(text))


def is_latex(text: str | None) -> bool:
    return text is not None and bool(re.search(r"\$|\\[A-Za-z|]", text))
