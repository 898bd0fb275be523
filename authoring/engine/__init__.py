"""Learning rubrics from scored responses by simulated annealing. Plain Python, usable without Django."""
