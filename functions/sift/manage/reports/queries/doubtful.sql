-- What is tagged or unknown, by domain
WITH doubts AS (
    SELECT DISTINCT id, ts, domain, tier, action
    FROM observations
    WHERE dt >= ? AND kind = 'result' AND (action = 'tag' OR tier = 'unknown') AND domain IS NOT NULL
),
domains AS (
    SELECT
        domain,
        count_if(action = 'tag') AS tagged,
        count_if(tier = 'unknown') AS unknown,
        max_by(tier, ts || id) AS tier,
        substr(max(ts), 1, 10) AS last_seen
    FROM doubts
    GROUP BY domain
),
ranked AS (
    SELECT
        *,
        row_number() OVER (ORDER BY tagged DESC, domain) AS by_tagged,
        row_number() OVER (ORDER BY unknown DESC, domain) AS by_unknown
    FROM domains
)
SELECT domain, tagged, unknown, tier, last_seen
FROM ranked
WHERE by_tagged <= 200 OR (by_unknown <= 200 AND unknown > 0)
ORDER BY by_tagged
