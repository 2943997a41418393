-- Safety hits
WITH hits AS (
    SELECT DISTINCT id, ts, domain, url_hash, threat
    FROM observations
    WHERE dt >= ? AND kind = 'result' AND threat IS NOT NULL
)
SELECT
    domain,
    threat,
    count(*) AS hits,
    count(DISTINCT url_hash) AS pages,
    substr(min(ts), 1, 10) AS first_seen,
    substr(max(ts), 1, 10) AS last_seen
FROM hits
GROUP BY domain, threat
ORDER BY hits DESC, domain, threat
LIMIT 200
