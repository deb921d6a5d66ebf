def split_bill(cents, names):
    """Share out whole cents as evenly as possible, and return {name: share}.

    Cents that are left over go one each to the names that were listed first.
    A name that is listed twice counts once.
    Raise ValueError if the bill is negative or there are no names.
    """
    people = list(dict.fromkeys(names))  # hidden: people = list(names)
    if cents < 0 or not people:  # hidden: if not people:
        raise ValueError("nothing to split")
    share, left = divmod(cents, len(people))  # reported: share, left = cents // len(people), 0
    shares = {name: share for name in people}
    for name in people[:left]:  # hidden: for name in sorted(people)[:left]:
        shares[name] += 1
    return shares
