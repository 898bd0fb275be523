"""Reports on rubric versions, from what is stored. The arithmetic is in `scoring.engine.evaluation`."""
