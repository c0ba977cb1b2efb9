"""Which links a text holds, and what their hosts are."""
