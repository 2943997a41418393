"""The stages that a request passes through, in order, and the time that each may take."""
