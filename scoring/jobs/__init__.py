"""Jobs: `queue` starts them, `running` carries them out, `sweeping` recovers them, `workers` says who is alive."""
