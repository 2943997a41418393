-- Domains ready to become presets
-- Only verdicts of the LLM on search results count for a domain, and a page counts once however
-- often it is seen or delivered. A sure embedded verdict or any flag can count against it. No tier
-- that a policy blocks is put forward.
WITH verdicts AS (
    SELECT
        domain, site, url_hash, tier, confidence, editorial_standards, commercial_intent,
        decided_by IN ('llm', 'cache') AS by_llm,
        decided_by = 'embedded' AND confidence >= 0.85e0 AS sure_guess,
        domain_content_mismatch OR threat IS NOT NULL AS tainted
    FROM observations
    WHERE dt >= ? AND kind = 'result' AND operation = 'search' AND NOT institution
),
hosts AS (
    SELECT
        domain,
        site,
        min(tier) FILTER (WHERE by_llm OR sure_guess) AS tier,
        max(tier) FILTER (WHERE by_llm OR sure_guess) AS last_tier,
        count(DISTINCT CASE WHEN by_llm THEN url_hash END) AS pages,
        min(confidence) FILTER (WHERE by_llm) AS min_confidence,
        bool_and(editorial_standards = 'high') FILTER (WHERE by_llm) AS high_standards,
        bool_or(commercial_intent IN ('high', 'medium')) FILTER (WHERE by_llm) AS sells,
        bool_or(tainted) AS tainted
    FROM verdicts
    GROUP BY domain, site
)
-- A preset covers subdomains, so each host is joined to itself and to those under it.
SELECT host.domain, host.tier, host.pages, host.min_confidence, host.high_standards, host.sells
FROM hosts AS host
JOIN hosts AS covered
    ON covered.site = host.site AND starts_with(reverse('.' || covered.domain), reverse('.' || host.domain))
WHERE host.pages >= 10 AND host.min_confidence >= 0.85e0
    AND host.tier IN ('regulated_primary', 'peer_reviewed', 'independent_editorial', 'vendor_primary', 'ugc')
GROUP BY 1, 2, 3, 4, 5, 6
HAVING bool_and(covered.tier = host.tier AND covered.last_tier = host.tier AND NOT covered.tainted)
ORDER BY host.pages DESC, host.domain
