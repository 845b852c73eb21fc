"""The child process that runs the models, and the handle that its parent holds."""
