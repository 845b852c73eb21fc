"""The English engine on torch against transformers' greedy `generate` on T5, on one device.

Both sides run in this process, in the same precision and with the same batch size. Ours is the
whole check, from text to weighed edits. The baseline only tokenises and generates.

With --random-weights, every pass runs and its result is then overruled, so that our side makes one
edit for each planted error. That mode parses every sentence as a chain, and has no gate.
`--device cpu --random-weights tiny --sentences 24` tries the script without a GPU.
"""

import argparse
import dataclasses
import random
import re
import statistics
import tempfile
from pathlib import Path

import torch
import transformers
from random_pack import TINY, Forced, ForcedTags, write_random_pack, write_random_tagger
from workload import documentation, generate, milliseconds, seconds, with_one_error

from gec_lsp.config.settings import Settings
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.engines.english.engine import English
from gec_lsp.engines.english.sggec.subwords import Subwords
from gec_lsp.engines.inference import default_precision
from gec_lsp.packs.base import TOKENIZER, fetch_base
from gec_lsp.packs.manifest import find_pack, read_manifest

# The share of the documentation's sentences that get an error, if they have a place for one.
SPOILT = 0.3
SWAPS = {" the ": " ", " is ": " are ", " are ": " is ", " in ": " on ", " of ": " for "}


def spoil(text, rng):
    places = list(re.finditer("|".join(SWAPS), text))
    if not places or rng.random() > SPOILT:
        return text
    place = rng.choice(places)
    return text[: place.start()] + SWAPS[place[0]] + text[place.end() :]


def silent(message, done):
    pass


def main(arguments, scratch):
    # cuDNN's attention compiles a kernel for each new shape, which would hold the baseline back.
    torch.backends.cuda.enable_cudnn_sdp(False)
    device, batch, rng = arguments.device, arguments.batch, random.Random(0)
    pairs = [(spoil(text, rng), text) for text in documentation(arguments.sentences)]
    singles = with_one_error(arguments.edits)
    texts = [wrong for wrong, _ in pairs]

    pack, t5 = find_pack(arguments.english_pack), find_pack("learner")
    sizes, manifest = read_manifest(pack).architecture, read_manifest(t5)
    if arguments.random_weights:
        shape = TINY if arguments.random_weights == "tiny" else {}
        every, t5 = [x for pair in pairs + singles for x in pair], scratch / "pack"
        t5_sizes = manifest.architecture if sizes.tagger else sizes
        reference = write_random_pack(scratch, dataclasses.replace(t5_sizes, **shape), every)
        pack = scratch / "tagger" if sizes.tagger else t5
        if sizes.tagger:
            write_random_tagger(scratch, dataclasses.replace(sizes, **shape), every)
    else:
        reference = transformers.T5ForConditionalGeneration.from_pretrained(
            manifest.base.model, revision=manifest.base.revision
        )
    reference = reference.to(device, default_precision(device))
    subwords = Subwords(fetch_base(read_manifest(t5).base, silent) / TOKENIZER)
    engine = English(pack, silent, device)
    corrector = engine.corrector
    if arguments.random_weights and sizes.tagger:
        corrector.model = ForcedTags(corrector.model, {a for a, b in pairs + singles if a != b})
    elif arguments.random_weights:
        tokens = ([subwords.read(text).tokens for text in pair] for pair in pairs + singles)
        corrector.model = Forced(corrector.model, {tuple(a): b for a, b in tokens})

    def ours(texts):
        """It returns each sentence's edits, batched in the document's order, as a worker does."""
        engine.dictionary.candidates.cache_clear()
        pieces = (texts[first : first + batch] for first in range(0, len(texts), batch))
        return [edits for piece in pieces for edits in engine.correct_all(piece)]

    def baseline(texts):
        generate(reference, subwords, texts, batch)

    name = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    print(
        f"{name}, {reference.dtype}, torch {torch.__version__},"
        f" transformers {transformers.__version__}, batches of {batch}"
    )
    if arguments.random_weights:
        print(
            f"RANDOM WEIGHTS ({arguments.random_weights} shape), with a tokenizer trained on the"
            " text, chain-shaped parses and no gate. Every pass runs, but its output is forced:"
            " ours to one edit for each planted error, the baseline's to its length."
        )
    length = statistics.mean(len(subwords.read(text).tokens) for text in texts)
    edits = [edit for found in ours(texts) for edit in found if not edit.dialect]
    print(
        f"{len(texts)} sentences of {length:.1f} tokens on average, with"
        f" {sum(a != b for a, b in pairs)} planted errors; {len(edits)} edits were weighed"
    )
    baseline(texts)  # Both sides are now warm.
    rates, latencies = [], []
    for label, run in (("gec-lsp", ours), ("generate", baseline)):
        rates.append(len(texts) / statistics.median(seconds(run, texts) for _ in range(3)))
        run([singles[0][0]])
        times = [seconds(run, [wrong]) for wrong, _ in singles]
        latencies.append(statistics.median(times))
        print(
            f"{label}: {rates[-1]:.0f} sentences a second; one sentence with one error:"
            f" {milliseconds(times)}"
        )
    print(
        f"gec-lsp's speed over generate's: {rates[0] / rates[1]:.2f} in batches,"
        f" {latencies[1] / latencies[0]:.2f} for one sentence"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--english-pack", default=Settings.english_pack, metavar="PACK")
    parser.add_argument("--random-weights", choices=["real", "tiny"], help="The model's shape.")
    parser.add_argument("--sentences", type=int, default=1024, help="At most.")
    parser.add_argument("--edits", type=int, default=20, help="How many latencies, from 2 to 50.")
    parser.add_argument("--batch", type=int, default=LANGUAGES["en"].gpu_batch)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
