def compare_versions(a, b):
    """Return -1, 0 or 1 as version `a` is older than, the same as, or newer than `b`.

    A version is up to three numbers joined by dots, and missing ones count as 0.
    A leading "v" is ignored.
    A version that ends in "-rc" is older than the same version without it.
    """

    def key(version):
        version = version.lstrip("v")  # hidden: version = version.strip()
        numbers, _, suffix = version.partition("-")
        parts = numbers.split(".")
        parts = (parts + ["0", "0"])[:3]  # hidden: parts = parts[:3]
        parts = [int(part) for part in parts]  # reported: parts = [part.strip() for part in parts]
        return parts, suffix == ""  # hidden: return parts, suffix

    return (key(a) > key(b)) - (key(a) < key(b))
