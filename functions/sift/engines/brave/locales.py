"""ISO country and language codes, mapped to Brave's closed lists."""

_COUNTRIES = (
    "ALL AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT"
    " RU SA SE TR TW US ZA"
).split()
_LANGUAGES = (
    "ar bg bn ca cs da de el en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr"
    " ms nb nl pa pl pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
).split()
_LANGUAGE_ALIASES = {
    "ja": "jp",
    "no": "nb",
    "nn": "nb",
    "zh": "zh-hans",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
}


def brave_country(country: str) -> str | None:
    code = "GB" if country == "UK" else country
    return code if code in _COUNTRIES else None


def brave_language(language: str, country: str | None) -> str | None:
    aliases = {**_LANGUAGE_ALIASES, "pt": "pt-pt" if country == "PT" else "pt-br"}
    parts = language.split("-")
    candidates = (aliases.get(code, code) for code in ("-".join(parts[:2]), parts[0]))
    return next((code for code in candidates if code in _LANGUAGES), None)
