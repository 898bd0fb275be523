"""Human, rubric and final scores: recording them, working them out and exporting them."""
