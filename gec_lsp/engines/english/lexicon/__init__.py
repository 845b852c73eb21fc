"""What is known of words without a model: spellings, sounds and dialects."""
