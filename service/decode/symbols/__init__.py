"""From one picture to the QR symbols in it."""
