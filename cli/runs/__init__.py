"""Many jobs, each of which fills one folder: in local processes or on a cluster, and resumable."""
