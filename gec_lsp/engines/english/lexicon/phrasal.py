"""Verbs and their particles, which are one word as a noun."""

PHRASAL = [
    tuple(verb.split("|"))
    for verb in """
    set|up log|in log|out sign|up back|up roll|back roll|out fall|back shut|down start|up look|up
    clean|up check|out work|around break|down slow|down speed|up tear|down time|out lay|out
    """.split()
]
