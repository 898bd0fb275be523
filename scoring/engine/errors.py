"""Errors that are the input's fault and whose message is meant for the user."""


class InputError(ValueError):
    """A file, rubric or setting cannot be used. Each problem says what is wrong and where."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
