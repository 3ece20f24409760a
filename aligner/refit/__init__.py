"""Quick learning: small heads that correct a frozen model, fitted in seconds to what it has already read."""
