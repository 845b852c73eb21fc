"""What the speed benchmarks check, and the baseline that they time against."""

import random
import re
import statistics
import time
from pydoc_data.topics import topics

from gec_lsp.prose.formats.table import sentences

# A whole sentence, not a heading or a piece of code.
_PROSE = re.compile(r"[A-Z](?:[A-Za-z,;:()’-]* ){5,}[A-Za-z)-]+\.")

# Each has 20 words and one error.
_ERRORS = [
    "The new server [read|reads] its settings from the project folder"
    " when it starts, and it checks them again every {}.",
    "Last {} my sister bought two [ticket|tickets] for the concert,"
    " but she could not find them when we needed them.",
    "If the download fails, you should wait for a {} and then try"
    " to [running|run] the same command once more.",
    "Every {} the team looks at the results and decides which of the"
    " open problems it will work [in|on] next.",
    "We spent a whole {} on the report, because nobody had told us"
    " that [|the] first version had already been finished.",
]
_TIMES = "day week month year morning evening weekend summer winter night".split()


def with_one_error(count):
    """It returns distinct pairs of a sentence and its correction."""
    pairs = []
    for template in (x.format(word) for word in _TIMES for x in _ERRORS):
        before, choices, after = template.replace("]", "[").split("[")
        pairs.append(tuple(" ".join((before + x + after).split()) for x in choices.split("|")))
    return pairs[:count]


def documentation(count):
    """It returns distinct sentences of the language reference, which comes with every Python."""
    found = (x.text for page in topics.values() for x in sentences(page, "plaintext"))
    prose = [text for text in dict.fromkeys(found) if _PROSE.fullmatch(text)]
    return random.Random(0).sample(prose, min(count, len(prose)))


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def milliseconds(times):
    high = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"median {1000 * statistics.median(times):.0f} ms, 95th percentile {1000 * high:.0f} ms"


def generate(model, subwords, texts, batch):
    """It runs transformers' greedy `generate` in batches, with outputs as long as the inputs."""
    import torch  # Here, so that the parts without a baseline run without it.

    rows = sorted((subwords.read(text).tokens for text in texts), key=len)
    for first in range(0, len(rows), batch):
        chosen = rows[first : first + batch]
        length = len(chosen[-1])
        source = torch.tensor([x + [0] * (length - len(x)) for x in chosen], device=model.device)
        output = model.generate(
            input_ids=source,
            attention_mask=source != 0,
            min_new_tokens=length,
            max_new_tokens=length,
            do_sample=False,
            num_beams=1,
        )
        assert len(output.tolist()[0]) == length + 1
