"""The form of an answer: how a right value must be written, and whether its steps are true."""
