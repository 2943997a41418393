"""Where cached verdicts, presets and provider keys are kept."""
