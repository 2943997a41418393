-- What is blocked, by domain
WITH blocks AS (
    SELECT DISTINCT id, ts, domain, url_hash, tier, threat, array_join(cautions, ' ') AS codes
    FROM observations
    WHERE dt >= ? AND kind = 'result' AND action = 'block' AND domain IS NOT NULL
)
SELECT
    domain,
    count(*) AS results,
    count(DISTINCT url_hash) AS pages,
    -- Of the latest of them.
    max_by(tier, ts || id) AS tier,
    nullif(max_by(trim(coalesce(threat, '') || ' ' || coalesce(codes, '')), ts || id), '') AS warnings,
    substr(max(ts), 1, 10) AS last_seen
FROM blocks
GROUP BY domain
ORDER BY results DESC, domain
LIMIT 200
