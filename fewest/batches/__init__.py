"""Solves every level of a file, in worker processes here or on a cluster, into a results file that resumes."""
