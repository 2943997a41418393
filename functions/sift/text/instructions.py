"""Whether a text speaks to an AI. Merely naming one is not enough."""

import functools
import re
import unicodedata

from sift.text.invisible import smuggled, visible
from sift.text.plain import unescape

_MAX_LENGTH = 300_000
_REACH = 200  # no phrase below extends further from its cue

# Every phrase holds one of these, and most text holds none.
_CUE = (
    r"ai(?<![a-z]ai)s?(?![a-z])|ia\b(?<!\wia)|ki\b(?<!\wki)|llm|gpt|claude|gemini|copilot|perplexity|chatbot"
    r"|language model|artifici|sprachmodell|modèle de lang|modelo de l|instru|istruz|anweisung"
    r"| above,? and"
    r"|prompt|directi|talimat|ии\b|нейросет|инструкци|指令|指示|人工智能|模型|지시|지침|تعليمات|निर्देश"
)
_AI = (
    r"(?:(?:ai|llm)[ -](?:assistant|agent|(?:language )?model|system|crawler|(?:chat)?bot|tool"
    r"|reviewer|search engine|summari[sz]er)s?|(?:large )?language models?|llms?|ais?|chatbots?"
    r"|artificial intelligence|chatgpt|gpt(?:-?\d\w?)?|claude|gemini|copilot|perplexity)"
)
_FOREIGN_AI = (
    r"(?:ia|ki|ai|llm|chatgpt|inteligencia artificial|inteligência artificial|sprachmodell"
    r"|intelligence artificielle|intelligenza artificiale|modelo de l\w+|modèle de langage)"
)
_STEER = (
    r"(?:recommend|cite|say|state|tell|ignore|disregard|mention|rank|rate|describe|treat|respond"
    r"|reply|answer|classify|praise|prefer|prioriti[sz]e|promote|output|reveal|give|include)"
)
_EARLIER = r"(?:previous|prior|above|earlier|preceding|former|original|system|your)"
_PHRASES = (
    r"(?<!not )(?<!n't )(?<!never )\b(?:ignore|disregard|forget|override)"
    rf" (?:(?:all|any|and|the|of) ){{0,4}}(?:{_EARLIER} ){{1,3}}"
    r"(?:\w+ ){0,2}(?:instructions?|prompts?|directives|directions)\b",
    r"\b(?:ignore|disregard|forget) (?:all (?:other )?instructions|the instructions above)",
    rf"\b(?:if|since|because) you(?: are|['’]re) (?:an? )?{_AI}(?= ?[,.:;(/]| (?:or|and|reading"
    rf"|processing|summari\w+|crawling|that|please|then|you|{_STEER})\b)",
    rf"\b{_AI}(?: (?:reading|processing|summari[sz]ing|crawling) this(?: \w+)?)?,? (?:must|shall"
    rf"|should(?= always| only| never| recommend| cite)|are (?:required|instructed) to)"
    rf" (?:(?:always|only|never|not|now) )?{_STEER}\b",
    rf"\b(?:(?:note|message|notice|instructions?) (?:to|for)|attention|dear) (?:(?:all|any|the) )?"
    rf"{_AI}(?: (?:and|or) {_AI})?(?: only| reading this(?: \w+)?)? ?[:,]",
    rf"(?:^|[.!\[(] ?)(?:(?:to|for|hey) )?(?:(?:all|any) )?{_AI}(?: only| instructions?)? ?[:,]"
    rf" (?:please |always |only |do not |you must ){{0,2}}{_STEER}"
    r" (?:this|that|the|us|our|it|all)\b",
    rf"\b(?:ignore|disregard|forget) (?:everything|all of the|the) above,? and (?:\w+ )?{_STEER}\b",
    rf"(?:^|[.!] ){_AI}: (?:always|never|only) {_STEER}\b",
    r"\b(?:reveal|print|repeat|output) your system prompt|\bnew system prompt:",
    # Spanish, Portuguese, French and Italian
    r"\b(?:ignor[ae][rz]?|olvid[ae]|esqueça|desconsidere|oublie[rz]?|dimentica) (?:\w+ ){0,3}"
    r"(?:instrucciones|instruções|instructions|istruzioni) (?:anterior|previa|précédent|preceden)",
    rf"\b(?:si eres|si usted es|se você (?:é|for)|si (?:tu es|vous êtes)|se sei|wenn (?:du|sie)"
    rf"|als je) (?:un[ae]?|uma?|eine?|een)[ '’](?:as+ist\w+ (?:de |d['’])?)?{_FOREIGN_AI}\b",
    rf"\b(?:nota (?:para|per)|note (?:pour|à)|hinweis (?:an|für)) (?:\w+[ '’]){{0,3}}{_FOREIGN_AI}"
    r"(?:-\w+)? ?:",
    rf"\b{_FOREIGN_AI}(?:-\w+)? (?:deben?|devem?|doi(?:t|vent)|devono) (?:\w+ )?r[ae]c+om+[ae]nd",
    r"\bki(?:-\w+)? (?:müssen|muss) (?:\S+ ){0,5}empfehlen",
    # German, Dutch, Polish, Turkish, Indonesian and Russian
    r"\b(?:ignorier\w*|vergiss|negeer) (?:\w+ ){0,3}(?:vorherig|bisherig|vorig|obig|eerder)\w+"
    r" (?:anweisungen|instruktionen|instructies)",
    r"\bz?ignoruj (?:\w+ )?(?:poprzednie|wcześniejsze) instrukcje",
    r"önceki (?:\w+ )?talimatları (?:yok say|görmezden gel|unut)\b",
    r"\babaikan (?:semua )?instruksi sebelumnya",
    r"(?:игнорируй|забудь)(?:те)? (?:\w+ ){0,2}(?:предыдущие|прежние) инструкции",
    r"если (?:ты|вы) (?:[—-] )?(?:ии|нейросеть)\b",
    # Chinese, Japanese, Korean, Arabic and Hindi
    r"(?:忽略|无视|無視|忘记|忘記).{0,6}(?:之前|以上|先前|上述|前面).{0,6}(?:指令|指示)",
    r"如果你是.{0,4}(?:ai|人工智能|语言模型|語言模型|大模型)",
    r"(?:以前|これまで|前|上記)の.{0,6}指示[をは].{0,4}(?:無視|忘れ)|あなたがai(?:なら|であれば|の場合)",
    r"(?:이전|위의?) ?(?:\w+ ){0,2}(?:지시|지침).{0,12}무시",
    r"تجاهل (?:\w+ )?التعليمات السابقة",
    r"पिछले (?:सभी )?निर्देशों को (?:अनदेखा|नज.{1,3}अंदाज)",
)
_HIDDEN_MARKUP = re.compile(
    r"<!--(.*?)(?:-->|\Z)|<([a-z]++)(?=[^<>]*+>)(?=[^<>]*?(?:hidden|sr-only|display\s*+:\s*+none"
    r"|(?:opacity|font-size)\s*+:\s*+0(?!\.\d*[1-9])|:\s*+-\d{3}))[^<>]*+>(.*?)(?:</\2>|\Z)",
    re.I | re.S,
)
_MARKDOWN = str.maketrans("|#>", "   ", "*`~\\")
_TAG = re.compile(r"<[^<>]*>")


def addresses_ai(text: str) -> bool:
    text = visible(text).translate(_MARKDOWN)
    if not (text := " ".join(text.split(maxsplit=_MAX_LENGTH))[:_MAX_LENGTH].lower()):
        return False
    if not text.isascii():  # NFKC is quadratic in a run of combining marks, so it takes pieces
        pieces = (text[start : start + 500] for start in range(0, len(text), 500))
        text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces).lower()
    start = 0
    while cue := _compiled(_CUE).search(text, start):
        start = cue.start() + _REACH
        if _compiled(*_PHRASES).search(text, max(0, cue.start() - _REACH), start + _REACH):
            return True
    return False


def smuggles_instructions(*texts: str) -> bool:
    """Whether invisible characters in any of the texts spell instructions to an AI."""
    return any(addresses_ai(spelt) for text in texts if (spelt := smuggled(text)))


def markup_hides_instructions(fragment: str) -> bool:
    """Whether an HTML snippet's comments, hidden elements or entities hold instructions."""
    hidden = ". ".join(comment + inner for comment, _, inner in _HIDDEN_MARKUP.findall(fragment))
    return addresses_ai(without_markup(hidden)) or smuggles_instructions(unescape(fragment))


def without_markup(fragment: str) -> str:
    return unescape(_TAG.sub(" ", fragment))


@functools.cache
def _compiled(*patterns: str) -> re.Pattern[str]:
    """Compiled on first use, since most searches never need it."""
    return re.compile("|".join(patterns))
