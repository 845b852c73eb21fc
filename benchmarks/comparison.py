"""Latency and throughput, beside Harper, and transformers' `generate` on T5 in fp32."""

import json
import statistics
import subprocess
from pathlib import Path

import psutil
from driver import LAST_LINE, Editor
from workload import documentation, generate, milliseconds, seconds, with_one_error

from gec_lsp.checking.cache import cache_file
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.lab.corpora.fixes import FORMAT
from gec_lsp.lab.corpora.proofread import proofread_of
from gec_lsp.packs.base import TOKENIZER, fetch_base
from gec_lsp.packs.manifest import find_pack, read_manifest

BASELINE_BATCH = 16
HARPER = Path(__file__).with_name("harper.mjs")


def ours(texts, singles, folder):
    """It returns the seconds of each edit, and of the document with a cold and a warm cache."""
    Path(folder, cache_file().name).unlink(missing_ok=True)  # An earlier part has filled it.
    with Editor(folder, FORMAT) as editor:
        editor.warm_up()
        times, first = [editor.write(f"{text}\n") for text in singles], editor.check(texts)
    with Editor(folder, FORMAT) as editor:
        editor.warm_up()  # From the cache, so no worker starts.
        return times, first, editor.check(texts)


def baseline(texts, singles, threads):
    import torch
    import transformers

    torch.set_num_threads(threads)
    base = read_manifest(find_pack("learner")).base
    subwords = Subwords(fetch_base(base, lambda *_: None) / TOKENIZER)
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        base.model, revision=base.revision, dtype=torch.float32
    )
    generate(model, subwords, [LAST_LINE], 1)
    times = [seconds(generate, model, subwords, [text], 1) for text in singles]
    return times, seconds(generate, model, subwords, texts, BASELINE_BATCH)


def harper(texts, singles):
    job = {"format": FORMAT, "texts": [LAST_LINE, *singles, "\n\n".join(texts)], "timed": True}
    output = subprocess.check_output(["node", HARPER], input=json.dumps(job).encode())
    _, *times, whole = json.loads(output)
    return times, whole


def documents(arguments):
    """It returns the sentences to time: with the corpora, a sample of each register's manuals."""
    if not arguments.data:
        return {"Python's reference": documentation(arguments.sentences)}
    found = {}
    for register in ("edited", "rough"):
        texts = [x.text for x in proofread_of(arguments.data, "test") if x.register == register]
        step = max(1, len(texts) // arguments.sentences)
        found[f"{register} manuals"] = texts[::step][: arguments.sentences]
    return found


def measure(arguments, folder):
    for title, texts in documents(arguments).items():
        compare(title, texts, arguments, folder)


def compare(title, texts, arguments, folder):
    threads = psutil.cpu_count(logical=False)  # onnxruntime takes one for each core.
    singles = [wrong for wrong, _ in with_one_error(arguments.edits)]
    times, first, second = ours(texts, singles, folder)
    others = {}
    if HARPER.with_name("node_modules").is_dir():
        others["Harper"] = harper(texts, singles)
    else:
        print("Harper is left out: run `npm install --prefix benchmarks`")
    if not arguments.no_generate:
        others["generate"] = baseline(texts, singles, threads)

    print(f"From an edit to its diagnostics, over {len(singles)} edits, with {threads} threads")
    print(f"  gec-lsp, less the debounce: {milliseconds(times)}")
    for name, (theirs, _) in others.items():
        ratio = statistics.median(theirs) / statistics.median(times)
        print(f"  {name}: {milliseconds(theirs)}; ours is {ratio:.3g} times as fast")
    print(f"Sentences a second, over {len(texts)} of {title}")
    print(f"  gec-lsp, with an empty cache: {len(texts) / first:.1f}")
    for name, (_, theirs) in others.items():
        print(f"  {name}: {len(texts) / theirs:.1f}; ours is {theirs / first:.3g} times as fast")
    print(f"  gec-lsp again, in a new server: {first / second:.0f} times as fast as the first run")
