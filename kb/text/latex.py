"""Any text as LaTeX that sets it."""

import re
import unicodedata

# Each needs nothing beyond LaTeX itself, in its default font encoding.
_CHARACTERS = (
    {character: "\\" + character for character in "#$%&_{}"}
    | {
        character: f"\\{name}{{}}"
        for character, name in {
            "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar",
            "<": "textless", ">": "textgreater", "`": "textasciigrave", "–": "textendash",
            "—": "textemdash", "‘": "textquoteleft", "’": "textquoteright", "…": "dots", "ß": "ss",
            "“": "textquotedblleft", "”": "textquotedblright", "ø": "o", "Ø": "O", "ł": "l",
            "Ł": "L", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "§": "S",
        }.items()
    }
    | {
        character: f"$\\{name}$"
        for character, name in {
            "≤": "le", "≥": "ge", "≠": "ne", "×": "times", "·": "cdot", "±": "pm", "∞": "infty",
            "⟨": "langle", "⟩": "rangle", "∅": "emptyset", "∈": "in", "→": "to", "≡": "equiv",
            "α": "alpha", "β": "beta", "π": "pi", "Φ": "Phi", "∗": "ast",
        }.items()
    }
    | {'"': r"\texttt{\char34}", "−": "$-$"}
)  # fmt: skip
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_PIECE = re.compile(f"([A-Za-z0-9])([{''.join(_ACCENTS)}])|[^A-Za-z0-9 .,:;()]", re.DOTALL)
# TeX would join these into a dash or a quotation mark.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")


def escaped(text: str) -> str:
    r"""A text as LaTeX. A character that plain LaTeX cannot set is given by its code point.

    >>> print(escaped(r"50% of \misère"))
    50\% of \textbackslash{}mis\`{e}re
    """

    def piece(found: re.Match[str]) -> str:
        if found[1]:
            return f"\\{_ACCENTS[found[2]]}{{{found[1]}}}"
        character = found[0]
        if character in _CHARACTERS:
            return _CHARACTERS[character]
        if character.isspace():
            return " "
        is_plain = character.isascii() and character.isprintable()
        return character if is_plain else f"[U+{ord(character):04X}]"

    # NFD would also take apart ≠, which has an entry of its own.
    split = "".join(c if c in _CHARACTERS else unicodedata.normalize("NFD", c) for c in text)
    return _LIGATURE.sub("{}", _PIECE.sub(piece, split))
