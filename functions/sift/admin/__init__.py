"""The operator's tools. They are not in the Lambda asset."""
