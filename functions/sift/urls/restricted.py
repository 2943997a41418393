"""The domains under which only a government or a school can have a name."""

import re

from sift.urls.suffixes import suffixes_for

_GOVERNMENT_SUFFIX = re.compile(
    r"gov|mil|int|(gov|gob|gouv|govt|mil)\.[a-z]{2}|go\.(jp|kr|id|th|ke|tz|ug|cr)"
    r"|lg\.jp|gv\.at|gub\.uy|gc\.ca|(nhs|police)\.uk|(jus|leg)\.br|nic\.in"
)
# In the suffix list, but on sale, or with no government behind them.
_NOT_GOVERNMENT = frozenset("mil.pl mil.st mil.ac mil.io mil.sh gov.ac gov.io".split())
# Governments' own domains, which the ICANN section of the list does not have.
_GOVERNMENT_DOMAINS = frozenset(
    """
    canada.ca gouv.qc.ca gov.ab.ca gov.bc.ca gov.mb.ca gov.nb.ca gov.nf.ca gov.nl.ca gov.ns.ca
    gov.nt.ca gov.nu.ca gov.on.ca gov.pe.ca gov.sk.ca gov.yk.ca europa.eu bund.de admin.ch fgov.be
    parliament.uk mod.uk judiciary.uk gov.scot gov.wales gov.im gov.je gov.gg gov.ky fed.us gov.am
    gov.bg gov.hr gov.hu gov.md gov.mt gov.ro gov.ru mil.ru gov.si gov.sk gov.uz gouv.bj gouv.mc
    gouv.nc gouv.tg
    """.split()
)
# Named one by one, because many registries sell theirs to anyone: edu.pl, edu.vn, ac.cn.
_ACADEMIC_COUNTRIES = {
    "ac": "ae at bd be bw cr cy fj id il in ir jp ke kr lk ls ma me mw mz nz pa rs rw th tz ug uk"
    " za zm zw",
    "edu": "af al ar au bd bh bn bo br bt cn co cu do dz ec eg es et gh gr gt hk hn in iq it jm jo"
    " kh kw lb ly mk mm mo mt mx my ng ni np om pa pe ph pk ps py qa sa sd sg sv sy tr tt tw ua uy"
    " ve ye za zm",
    "sch": "ae id ir jo lk ng qa sa uk",
    "k12": "il tr",
    "ed": "jp",
}
_ACADEMIC_SUFFIXES = {"edu"} | {
    f"{label}.{country}"
    for label, where in _ACADEMIC_COUNTRIES.items()
    for country in where.split()
}


def is_government_domain(domain: str) -> bool:
    if re.fullmatch(r"state\.[a-z]{2}\.us", domain):
        return _is_icann_suffix(domain.removeprefix("state."))
    if _GOVERNMENT_SUFFIX.fullmatch(domain) and _is_icann_suffix(domain):
        return domain not in _NOT_GOVERNMENT
    return domain in _GOVERNMENT_DOMAINS


def is_academic_domain(domain: str) -> bool:
    if re.fullmatch(r"k12\.[a-z]{2}\.us", domain):
        return _is_icann_suffix(domain.removeprefix("k12."))
    return domain in _ACADEMIC_SUFFIXES and _is_icann_suffix(domain)


def _is_icann_suffix(domain: str) -> bool:
    return suffixes_for(domain, only_icann=True).is_public(domain)
