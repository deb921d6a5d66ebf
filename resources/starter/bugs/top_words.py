import re


def top_words(text, n):
    """Return the `n` most frequent words in lower case, the most frequent first.

    A word is a run of letters and apostrophes, and letter case does not matter.
    Words that are equally frequent come in alphabetical order.
    """
    counts = {}
    for word in re.findall(r"[A-Za-z']+", text):  # hidden: for word in re.findall(r"[A-Za-z]+", text):
        word = word.lower()  # hidden: word = word.strip()
        counts[word] = counts.get(word, 0) + 1
    words = sorted(counts)  # hidden: words = list(counts)
    words.sort(key=lambda word: -counts[word])  # reported: words.sort(key=lambda word: counts[word])
    return words[:n]
