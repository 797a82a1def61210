"""Numbers and times as people say them."""

import re

SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
MERIDIEM = re.compile(r"[ap]\.?m\.?")
CLOCK = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])")
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_SYMBOLS = {"&": "and", "%": "percent", "+": "plus", "@": "at"}
_PIECE = re.compile(
    r"[0-9]{1,2}:[0-5][0-9](?::[0-5][0-9])?(?![0-9])|[0-9]{1,3}(?:,[0-9]{3}){1,3}(?![0-9])"
    r"|[0-9]+(?:\.[0-9]+|(?:st|nd|rd|th|s)\b)?|[ap]\.m\b|[&%+@]|[^0-9!-&(-/:-@\[-`{-~–—…“”]+"
)


def cardinal(number: int) -> str:
    if number < 20:
        return SMALL[number]
    for size, name in _SCALES:
        if number >= size:
            rest = f" {cardinal(number % size)}" if number % size else ""
            return f"{cardinal(number // size)} {name}{rest}"
    return TENS[number // 10 - 2] + (f" {SMALL[number % 10]}" if number % 10 else "")


def _ordinal(number: int) -> str:
    *head, last = cardinal(number).split()
    return " ".join([*head, _ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def _pair(number: int) -> str:
    return cardinal(number) if number > 9 else f"oh {SMALL[number]}"


def starts_meridiem(token: str) -> bool:
    """Whether this is am or pm, or the first half of one that is split in two."""
    return token in ("a", "p") or MERIDIEM.fullmatch(token) is not None


def twelve_hour(hour: int, written: str) -> tuple[int, str] | None:
    """The hour and am or pm, if the way it is written shows a 24-hour clock."""
    if hour > 12 or hour == 0 or written.startswith("0"):
        return hour % 12 or 12, "pm" if 12 <= hour < 24 else "am"
    return None


def _time(written: str, has_meridiem: bool) -> str:
    hour, minute, *seconds = map(int, written.split(":"))
    converted = twelve_hour(hour, written) if hour <= 24 else None
    hour, meridiem = converted or (hour, "")
    words = [cardinal(hour), _pair(minute) if minute else ""]
    if not has_meridiem:
        words.append(meridiem or ("" if minute else "o'clock"))
    if any(seconds):
        words.insert(2, f"and {cardinal(seconds[0])} second{'s' * (seconds[0] > 1)}")
    return " ".join(words)


def _digits(written: str, before: str, after: str) -> str:
    if len(written) > 4 and (len(written) > 9 or not written.endswith("000")):
        return " ".join(SMALL[int(digit)] for digit in written)  # a code, not an amount
    number = int(written)
    head, tail = divmod(number, 100)
    if len(written) < 3:
        is_date = 0 < number < 32 and len(before) > 2 and any(m.startswith(before) for m in MONTHS)
        return _ordinal(number) if is_date else cardinal(number)
    if MERIDIEM.fullmatch(after):
        return _time(f"{head}:{tail:02}", has_meridiem=True)
    is_amount = before == "$" or after == "%" or (after.endswith("s") and after != "hours")
    if written[0] == "0":
        return f"{_pair(head) if len(written) == 4 else 'oh'} {_pair(tail) if tail else 'hundred'}"
    if is_amount or number % 1000 < 10 or number > 9999:
        return cardinal(number)
    # Years, flights and times without a colon are all read in pairs.
    return f"{cardinal(head)} {_pair(tail) if tail else 'hundred'}"


def _piece(piece: str, before: str, after: str) -> str:
    if not "0" <= piece[0] <= "9":
        return _SYMBOLS.get(piece, piece.replace(".", ""))
    if ":" in piece:
        return _time(piece, MERIDIEM.fullmatch(after) is not None)
    if "," in piece:
        return cardinal(int(piece.replace(",", "")))
    whole, point, fraction = piece.partition(".")
    if point:
        if MERIDIEM.fullmatch(after) and len(whole) < 3 and len(fraction) == 2:
            return _time(f"{whole}:{fraction}", has_meridiem=True)
        return f"{_digits(whole, '$', '')} point {' '.join(SMALL[int(one)] for one in fraction)}"
    digits = piece.rstrip("dhnrst")
    if len(piece) - len(digits) == 2 and len(digits) < 10:
        return _ordinal(int(digits))
    said = _digits(digits, before, after)
    return re.sub("y$", "ie", said) + "s" if digits != piece else said


def spoken(token: str, before: str = "", after: str = "") -> list[str]:
    """A token as a recogniser writes it: in small letters, numbers as words, no punctuation.

    Its neighbours tell a date or a time from an amount.
    """
    pieces = [before.lower(), *_PIECE.findall(token.lower()), after.lower()]
    triples = zip(pieces[1:], pieces, pieces[2:], strict=False)
    return [word for triple in triples for word in _piece(*triple).split() if word.strip("'’")]
