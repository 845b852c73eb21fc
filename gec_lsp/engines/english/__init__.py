"""English: SG-GEC (Wan and Wan 2021), with a Hunspell speller in front of it."""
