"""What the commands print: findings in each format, warnings and progress."""
