"""Chinese: a CRF tagger, with evidence from BERT."""
