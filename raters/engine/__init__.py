"""The statistics of monitoring, and the choice of examples. Nothing here uses Django."""
