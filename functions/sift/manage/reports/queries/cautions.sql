-- Cautions, by domain
WITH results AS (
    SELECT DISTINCT id, ts, domain, url_hash, code
    FROM observations
    CROSS JOIN UNNEST(cautions) AS caution (code)
    WHERE dt >= ? AND kind = 'result'
)
SELECT
    code AS caution,
    domain,
    count(*) AS results,
    count(DISTINCT url_hash) AS pages,
    substr(max(ts), 1, 10) AS last_seen
FROM results
GROUP BY code, domain
-- The commonest caution goes last, or it would bury the grave ones.
ORDER BY code = 'unverified_publisher', count(*) DESC, code, domain
LIMIT 1000
