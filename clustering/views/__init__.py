"""The pages of review, links and findings."""
