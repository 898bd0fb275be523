import io
import sys
import time

import pytest

from mptsite.cli import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_progress_goes_only_to_a_terminal_and_leaves_no_line(stream, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream())
    assert list(progress.counted(iter("abc"))) == ["a", "b", "c"]
    with progress.stage("Clustering", 4) as advance:
        time.sleep(0.11)  # No bar is drawn more often than this.
        advance(1)
    shown = sys.stderr.getvalue()
    assert ("Reading" in shown) == (stream is Terminal)
    assert ("Clustering  25%" in shown) == (stream is Terminal)
    assert "\n" not in shown
    assert not capsys.readouterr().out


def test_a_short_command_shows_nothing(monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 3600)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress.stage("Clustering", 4) as advance:
        advance(4)
    assert not sys.stderr.getvalue()
