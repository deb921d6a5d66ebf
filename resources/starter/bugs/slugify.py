import re


def slugify(title, limit):
    """Turn a title into a lower-case slug of at most `limit` characters.

    Each run of characters other than a-z and 0-9 becomes one hyphen.
    A slug never starts or ends with a hyphen, even after it was cut to the limit.
    If nothing is left, the slug is "untitled".
    """
    text = title.lower()  # reported: text = title.strip()
    text = re.sub(r"[^a-z0-9]+", "-", text)  # hidden: text = re.sub(r"[^a-z0-9]", "-", text)
    text = text.strip("-")[:limit].rstrip("-")  # hidden: text = text.strip("-")[:limit]
    return text or "untitled"  # hidden: return text
