"""ISO country and language codes, as a caller types them."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator


def _country(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z]{2}|(?i:all)", value.strip()):
        raise ValueError("must be a two-letter ISO code such as US or DE, or ALL")
    return value.strip().upper()


def _language(value: Any) -> str:
    code = value.strip().lower().replace("_", "-") if isinstance(value, str) else ""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,4}){0,2}", code):
        raise ValueError("must be an ISO language code such as en, ja or pt-BR")
    return code


Country = Annotated[str, BeforeValidator(_country)]
Language = Annotated[str, BeforeValidator(_language)]
