"""Importance sampling: E_p[f] from samples of q, on a blackboard and on episodes."""
