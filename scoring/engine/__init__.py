"""Reading responses and scoring them against rubrics. Plain Python, usable without Django."""
