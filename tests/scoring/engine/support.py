from scoring.engine.reading.printing import to_text


def extracted_math(reading):
    """The math alone, as in the paper's Figure 1."""
    return " ".join(to_text(statement.node, " ") for _, statement in reading.statements())
