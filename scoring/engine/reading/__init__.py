"""Reads a response once into words and math that keep their places in the original.

Take "I did 16 times two, so it is 32".

1. `lexicon` cuts the plain text into *lexemes*: single words, numbers and symbols, each with its kind. A few
   notations go through `respelling` first.
2. `stretches` finds the *stretches*, the rows of lexemes that may hold math. Here one begins at "16".
3. `scanner`, `numbers` and `phrasing` turn a stretch into *tokens*: the operand 16, the operator *, the operand 2.
4. `runs` joins operands and operators across the words between them, to make a *run*: 16 * 2.
5. `parser` builds a run's tree of `expressions`. That is a *statement*, and the 32 is another.
6. `objects` has the steps for points, sets, lists of solutions and calculus, each of which is one statement.

`parts` caches these steps' work, and `reader` holds the result.
"""
