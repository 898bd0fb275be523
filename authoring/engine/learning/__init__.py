"""The steps of learning a rubric. `authoring.engine.learner` runs them in order."""
