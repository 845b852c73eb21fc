"""What the server and its workers hold: at the build, loaded, idle, and over many edits."""

import time
from concurrent.futures import ThreadPoolExecutor

from driver import Editor
from workload import documentation, with_one_error

IDLE = 5  # seconds
# Otherwise edits would be merged, and only the last one checked.
NO_DEBOUNCE = "from gec_lsp.lsp import states; states.DEBOUNCE = 1e-6; "
# The worker is asked about it and its answer is cached, but it is not English, so no model runs.
FOREIGN = "Nous avons mangé {} pommes hier soir dans notre jardin."
CHINESE = "我们今天去了学校。"
# Libraries that the `dev` extra installs, and a default install lacks.
EXTRAS = ("spacy", "thinc", "torch")


def peak_megabytes(editor, sentences):
    with ThreadPoolExecutor() as pool:
        check, peak = pool.submit(editor.check, sentences), 0
        while not check.done():
            peak = max(peak, editor.megabytes())
            time.sleep(0.02)
        check.result()
    return peak


def extras_loaded(editor):
    paths = [x.path for worker in editor.workers() for x in worker.memory_maps()]
    return [name for name in EXTRAS if any(f"/{name}/" in path for path in paths)]


def loaded(folder, texts, chinese):
    for name, sentences in [("English", []), ("Chinese", [CHINESE])][: 1 + chinese]:
        with Editor(folder, cache=False) as editor:
            peak = peak_megabytes(editor, sentences)
        print(f"  the first run in {name}, with its build: a peak of {peak:.0f} MB")
    with Editor(folder, cache=False) as editor:
        editor.check(texts)
        print(f"  with English loaded, after {len(texts)} sentences: {editor.megabytes():.0f} MB")
        if chinese:
            editor.check([CHINESE])
            print(f"  with both languages loaded: {editor.megabytes():.0f} MB")
        print(f"  loaded of {', '.join(EXTRAS)}: {', '.join(extras_loaded(editor)) or 'none'}")
        before = editor.cpu_seconds()
        time.sleep(IDLE)
        print(f"  idle for {IDLE} seconds: {editor.cpu_seconds() - before:.2f} seconds of CPU")


def after_the_idle_exit(folder, texts):
    with Editor(folder, cache=False, idle_minutes=2 / 60) as editor:
        editor.check(texts)
        while editor.workers():
            time.sleep(0.1)
        print(f"  after the idle worker's exit: {editor.megabytes():.0f} MB")


def over_edits(folder, count):
    """It prints the memory in use over many edits, of which a few reach the model."""
    singles, held = [f"{wrong[:-1]} in {{}}." for wrong, _ in with_one_error(5)], []
    with Editor(folder, prelude=NO_DEBOUNCE) as editor:
        editor.check([text.format(0) for text in (FOREIGN, *singles)])
        for number in range(count + 1):
            text = singles[number // 200 % 5] if number % 200 == 0 else FOREIGN
            editor.write(f"{text.format(number)}\n", line=0)
            if number % max(1, count // 5) == 0:
                held.append(f"{editor.megabytes():.0f}")
    print(f"  at each fifth of {count:,} edits: {', '.join(held)} MB")


def measure(arguments, folder):
    texts = documentation(arguments.sentences)
    print("Resident memory of the server and its workers together")
    loaded(folder, texts, not arguments.english_only)
    after_the_idle_exit(folder, texts[:10])
    over_edits(folder, arguments.keystrokes)
