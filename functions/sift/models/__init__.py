"""The words that every part of sift shares: requests, results, verdicts and replies."""
