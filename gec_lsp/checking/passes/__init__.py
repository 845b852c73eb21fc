"""What a whole document and its settings say, without a model. `table.py` lists the passes."""
