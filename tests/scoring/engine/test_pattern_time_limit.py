import time

from scoring.engine.reading.reader import Reading
from scoring.engine.rules.patterns import TIMEOUT_SECONDS, compile_pattern, find_pattern


def test_a_pause_of_the_whole_process_does_not_fail_a_quick_pattern():
    class PausedOnce:
        pattern = "they"
        pauses = [TIMEOUT_SECONDS + 0.1]

        def finditer(self, text, timeout):
            matches = compile_pattern(self.pattern).finditer(text, timeout=timeout)
            end = time.process_time() + (self.pauses.pop() if self.pauses else 0)
            while time.process_time() < end:
                pass
            return matches

    assert find_pattern(PausedOnce(), Reading("so they say", "en")) == [(3, 7)]
