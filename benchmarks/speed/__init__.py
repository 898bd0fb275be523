"""Times every feature through every interface that has it."""
