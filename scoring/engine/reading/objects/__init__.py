"""Reads math that is more than one value: points, intervals, sets, lists of solutions, derivatives and integrals."""
