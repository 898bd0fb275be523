"""Whether a rubric is fit to use. docs/evaluation.md defines every figure and check."""
