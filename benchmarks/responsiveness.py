"""How soon the server answers: at its start, and while it checks a book."""

import statistics
import tempfile
import time
from itertools import count, cycle

from driver import LAST_LINE, Editor
from workload import documentation, milliseconds, seconds, with_one_error

# Seconds between edits. In a book they land in turn in its pause, its parse and its check.
PAUSES = (0.5, 1.2, 2.0, 3.0, 4.0)


def book(size):
    """It returns paragraphs whose sentences all differ, so the check outlasts the benchmark."""
    texts = documentation(size)
    numbered = (f"{text[:-1]} in case {number}." for number in count(2) for text in texts)
    paragraphs = []
    while size > 0:
        paragraphs.append(" ".join(next(numbered) for _ in range(4)))
        size -= len(paragraphs[-1]) + 2
    return paragraphs


def edit(folder, paragraphs, singles, pauses):
    """It returns the seconds to the diagnostic, and to the actions, of each edit in the middle."""
    middle = len(paragraphs) // 2
    line, times, action_times = 2 * middle, [], []
    with Editor(folder, "markdown", cache=False) as editor:
        editor.warm_up()
        parts = [LAST_LINE, *paragraphs[1:middle], "Here.", *paragraphs[middle:], ""]
        editor.write("\n\n".join(parts), until_flagged=0)
        for text, pause in zip(singles, cycle(pauses)):
            times.append(editor.write(f"{text}\n", line, until_flagged=line))
            time.sleep(pause)
            action_times.append(seconds(editor.actions, editor.flagged[line]))
    return times, action_times


def flagged(folder, singles):
    with Editor(folder, cache=False) as editor:
        editor.check(singles)
        return [text for number, text in enumerate(singles) if 2 * number in editor.flagged]


def measure(arguments, folder):
    starts = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as empty, Editor(empty) as editor:
            starts.append(editor.start_up)
            workers = len(editor.workers())
    print(f"From launch to the answer to initialize, with no model built: {milliseconds(starts)}")
    print(f"  workers started by then: {workers}")

    singles = flagged(folder, [wrong for wrong, _ in with_one_error(arguments.edits)])
    small, small_actions = edit(folder, book(1000), singles, [0])
    large, large_actions = edit(folder, book(arguments.book), singles, PAUSES)
    ratio, busy = statistics.median(large) / statistics.median(small), f"{arguments.book:,}"
    print(
        f"From an edit to its diagnostic, less the debounce, over {len(singles)} edits",
        f"  in a small document: {milliseconds(small)}",
        f"  while {busy} characters are checked: {milliseconds(large)}; {ratio:.1f} times as long",
        "Code actions",
        f"  in a small document: {milliseconds(small_actions)}",
        f"  while {busy} characters are checked: {milliseconds(large_actions)}",
        sep="\n",
    )
