"""Jobs: `queue` starts them, `runner` carries them out, `recovery` recovers them, `workers` says who is alive."""
