"""Tiny English models from Stanza's own trainers, which learn a few sentences by heart."""

import json

import torch

# Each word is its form, UPOS, XPOS, head and relation. No pack has the relation obl:place.
TREES = [
    "The DET DT 2 det|cat NOUN NN 3 nsubj|sleeps VERB VBZ 0 root|. PUNCT . 3 punct",
    "Dogs NOUN NNS 2 nsubj|sit VERB VBP 0 root|on ADP IN 4 case|mats NOUN NNS 2 obl:place",
    "We PRON PRP 2 nsubj|like VERB VBP 0 root|a DET DT 4 det|cat NOUN NN 2 obj|. PUNCT . 2 punct",
]
_OPTIONS = """--lang en --shorthand en_tiny --no_pretrain --no_char --cpu --save_name tiny.pt
    --hidden_dim 16 --deep_biaff_hidden_dim 16 --word_emb_dim 16 --tag_emb_dim 16 --num_layers 1
    --word_cutoff 0 --dropout 0 --word_dropout 0 --augment_nopunct 0 --drop_initial_punct_prob 0
    --optim adam --lr 0.03 --no_second_optim --max_steps 40 --eval_interval 40"""


def train(folder):
    """Fills the folder as `stanza.download` would, and returns the treebank."""
    from stanza.models import parser, tagger

    treebank, lines = folder / "tiny.conllu", []
    for tree in TREES:
        for number, word in enumerate(tree.split("|"), 1):
            form, upos, xpos, head, relation = word.split()
            lines.append(f"{number}\t{form}\t{form}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    treebank.write_text("\n".join(lines) + "\n")
    files = ["--train_file", str(treebank), "--eval_file", str(treebank)]
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On tensors this small, threads only wait for each other.
    for name, trainer in {"pos": tagger, "depparse": parser}.items():
        trainer.main([*_OPTIONS.split(), *files, "--save_dir", str(folder / "en" / name)])
    torch.set_num_threads(threads)
    default = {"tokenize": "tiny", "pos": "tiny", "lemma": "identity", "depparse": "tiny"}
    english = {name: {package: {}} for name, package in default.items()}
    resources = {"en": english | {"packages": {"default": default}}}
    (folder / "resources.json").write_text(json.dumps(resources))
    return treebank
