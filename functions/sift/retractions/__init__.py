"""Checking papers against a local index of retractions."""

# Where the index is kept, in the data folder or the bucket. The number is its format, so that
# two releases that share a folder never read each other's.
INDEX_NAME = "retractions/index-1.json.gz"
