"""What the retraction check says."""

from typing import Literal

Notice = Literal["retracted", "concern"]
RetractionCheck = Literal["ok", "failed", "disabled"]
