"""Parts of invented answers, each idea with its score."""

OPENINGS = ["", "I think", "maybe it is", "my answer is", "it has to be", "the reason is", "surely", "we learned it is"]
ENDINGS = ["", "I guess", "as the book says", "of course", "like last time", "and that is all"]
IDEAS = {"photosynthesis in green leaves": 2, "energy from bright sunlight": 1, "magic wizard powers": 0, "dirt": 0}
