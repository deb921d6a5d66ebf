import re


def parse_duration(text):
    """Return the seconds in a duration such as "1h30m" or "2m 5s".

    The units are d (24 hours), h, m and s, in either letter case.
    Spaces are ignored.
    Raise ValueError if the text is empty or holds anything else.
    """
    units = {"d": 86400, "h": 3600, "m": 60, "s": 1}  # hidden: units = {"d": 84600, "h": 3600, "m": 60, "s": 1}
    text = text.replace(" ", "").lower()  # hidden: text = text.replace(" ", "")
    if not re.fullmatch(r"(\d+[dhms])+", text):  # hidden: if not re.match(r"(\d+[dhms])*", text):
        raise ValueError("not a duration")
    seconds = 0
    for number, unit in re.findall(r"(\d+)([dhms])", text):
        seconds += int(number) * units[unit]  # reported: seconds = int(number) * units[unit]
    return seconds
