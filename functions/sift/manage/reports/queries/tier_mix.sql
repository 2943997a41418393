-- Tier mix by day
WITH results AS (
    SELECT DISTINCT id, substr(ts, 1, 10) AS day, tier
    FROM observations
    WHERE dt >= ? AND kind = 'result'
)
SELECT
    day,
    tier,
    count(*) AS results,
    round(1e0 * count(*) / sum(count(*)) OVER (PARTITION BY day), 3) AS share
FROM results
GROUP BY day, tier
ORDER BY day DESC, results DESC, tier
