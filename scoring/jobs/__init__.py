"""Jobs: `queue` starts and cancels them, `running` carries them out, and `sweeping` recovers the lost ones."""
