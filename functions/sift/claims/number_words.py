"""Numbers that are written as words."""

_COUNTING = {
    "en": """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty""",
    "de": "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "fr": "zéro un deux trois quatre cinq six sept huit neuf dix onze douze",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
}
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

WORDS = {
    language: {word: value for value, word in enumerate(words.split())}
    for language, words in _COUNTING.items()
}
WORDS["en"] |= {word: value for value, word in enumerate(_ORDINALS.split())}
WORDS["en"] |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
WORDS["en"] |= {f"{word[:-1]}ieth": 10 * value for value, word in enumerate(_TENS.split(), start=2)}
# A source may say a figure in these ways too, although in a claim they are too loose to check.
LOOSE = {"both": 2, "twice": 2, "pair": 2, "duo": 2, "trio": 3, "dozen": 12, "decade": 10}
LOOSE |= {"double": 2, "doubled": 2, "triple": 3, "tripled": 3, "century": 100, "fortnight": 14}
SHARES = {"half": 50.0, "third": 100 / 3, "quarter": 25.0, "fifth": 20.0, "tenth": 10.0}

SCALES = {
    word: scale
    for scale, words in {
        12: "dozen",
        10**2: "hundred",
        10**3: "thousand k tausend mille mil 千",
        10**4: "万 萬",
        10**5: "lakh",
        10**6: "million millions m mn mln mio millionen millón millones milioni milhões млн",
        10**7: "crore",
        10**8: "亿 億",
        10**9: "billion b bn mrd milliarde milliarden milliard milliards miliardi bilhões млрд",
        10**12: "trillion tn billionen",
    }.items()
    for word in words.split()
}
