"""The HTTP interface, on Lambda and on loopback."""

import gc
import os

if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:  # a cold start makes many objects, and little garbage
    gc.set_threshold(30_000)
