import math
import os

MISSED = []
# The benchmarks run without these, so that none spends money unless it is told to.
OWN_SETTINGS = {k: v for k, v in os.environ.items() if k.startswith(("SIFT_", "AWS_"))}


def show(label, value, unit="", at_most=None, at_least=None):
    target = ""
    if at_most is not None or at_least is not None:
        met = value >= at_least if at_most is None else value <= at_most
        bound = f"at least {at_least:g}" if at_most is None else f"at most {at_most:g}"
        target = f"   ({bound}: {'met' if met else 'MISSED'})"
        if not met:
            MISSED.append(label)
    number = f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
    print(f"  {label:<52}{number:>12} {unit}{target}", flush=True)


def percentile(values, share):
    return sorted(values)[math.ceil(share * len(values)) - 1]
