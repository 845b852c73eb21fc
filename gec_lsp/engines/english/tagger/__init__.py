"""SG-GEC on RoBERTa: it tags edits, and decodes only the spans that no tag can write."""
