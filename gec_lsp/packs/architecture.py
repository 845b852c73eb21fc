"""The sizes and switches of an English model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """The defaults are the sizes of Flan-T5 base, with every part of SG-GEC switched on."""

    vocabulary: int = 32128
    width: int = 768
    heads: int = 12
    head_width: int = 64
    feed_forward: int = 2048
    encoder_layers: int = 12
    decoder_layers: int = 12
    # The lower encoder layers have no adapters: the parser and the detection head read them.
    frozen_layers: int = 6
    rank: int = 16
    # The decoder writes a sentence's tokens last to first. Such a model only re-ranks.
    right_to_left: bool = False
    # No pretrained model: every weight was trained, and the pack holds its own base. The parser
    # and the detection head then read an embedding table of the parser's, not the encoder.
    from_scratch: bool = False
    dropout: float = 0.0  # On each update in the layers that are trained.

    syntax_encoder: bool = True
    graph_layers: int = 3
    graph_width: int = 128
    graph_heads: int = 4
    graph_expansion: int = 2  # A graph layer's feed-forward network is this many times as wide.
    beta: float = 0.5

    copy: bool = True
    tree_correction: bool = True
    detection: bool = True
    # The hidden width of the copy attention, the tree-correction heads and the detection head.
    task_width: int = 96
    # With transformer layers, the detection head has its own width.
    detection_layers: int = 0
    detection_width: int = 256

    parser_width: int = 192
    # What the parser can say, as found in its treebanks. A tag is "UPOS XPOS".
    tags: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()

    # A pack of format 3 may list the base's blocks that its decoder has, if not the first ones.
    decoder_blocks: tuple[int, ...] = ()
    # If above 0, the output layer scores only so many tokens, and those that it is shown.
    likely_tokens: int = 0
    # If above 0, the decoder is told its place in the source, through a layer of this width.
    guide_width: int = 0

    # A tagger is built on RoBERTa. It tags edits, and its decoder writes only what no tag can.
    tagger: bool = False
    positions: int = 514
    decoder_width: int = 128
    # After each of these layers, a sentence that looks correct goes no further.
    exits: tuple[int, ...] = ()
    # What it can say of a word, and of the gap before one. See `engines/english/tagger/tags.py`.
    word_tags: tuple[str, ...] = ()
    gap_tags: tuple[str, ...] = ()
