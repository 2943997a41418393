"""The observation record. The Glue table and the local reader both take their columns from here.

Records are flat, since Athena and DuckDB unnest differently. Add columns; never retype one.
"""

from sift.types import Stats

SCHEMA_VERSION = 1
TABLE = "observations"

_SIGNALS = "array<struct<origin:string,type:string,match:string,weight:double>>"

COMMON_COLUMNS = {
    "schema_version": "int",
    "kind": "string",
    "id": "string",
    "search_id": "string",
    "ts": "string",
    "operation": "string",
    "caller": "string",
    "query": "string",
    "engine": "string",
    "judge": "string",
    "model": "string",
    "prompt_version": "string",
}
RESULT_COLUMNS = {
    "rank": "int",
    "was_returned": "boolean",
    "domain": "string",
    "site": "string",
    "institution": "boolean",
    "url_hash": "string",
    "decided_by": "string",
    "tier": "string",
    "editorial_standards": "string",
    "commercial_intent": "string",
    "self_promoting": "boolean",
    "third_party": "boolean",
    "domain_content_mismatch": "boolean",
    "confidence": "double",
    "authoritative_weight": "double",
    "reason": "string",
    "signals": _SIGNALS,
    "threat": "string",
    "action": "string",
    "url": "string",
    "title": "string",
    "description": "string",
    "published": "string",
    "page_status": "string",
    "cautions": "array<string>",
    "target_url": "string",
}
SEARCH_COLUMNS = {
    "policy": "string",
    "profile": "string",
    "safety_check": "string",
    "hints": "array<string>",
    "tier_distribution": "map<string,int>",
    "mean_authoritative_weight": "double",
    "diversity_entropy": "double",
    "vendor_dominance_ratio": "double",
    "mean_editorial_standards": "double",
    **dict.fromkeys(Stats.__annotations__, "bigint"),
    "retraction_check": "string",
    "failed_engines": "array<string>",
    "reused": "boolean",
    "engine_calls": "int",
}
LOG_COLUMNS = COMMON_COLUMNS | RESULT_COLUMNS | SEARCH_COLUMNS
