"""The words that every part of sift shares: requests, results and verdicts."""
