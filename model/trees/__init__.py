"""Decision-tree learners for any table. They know nothing of URLs."""
