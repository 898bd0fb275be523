"""The parts of a response, such as (a) and (b): their names, their labels, and what is found in each."""
