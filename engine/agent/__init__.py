"""The compiled verbs that methods are written in. Each class adds to the one before:

Tables (what it knows) → Chooser (its policy) → Walker (its episodes) → Improver (making the
policy greedy) → Agent (its updates)
"""
