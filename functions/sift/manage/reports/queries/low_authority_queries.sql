-- Queries that draw low-authority pages
-- A search in which over a third went unjudged says more about the judge than about the query.
WITH searches AS (
    SELECT DISTINCT id, query, mean_authoritative_weight, vendor_dominance_ratio
    FROM observations
    WHERE dt >= ? AND kind = 'search' AND query IS NOT NULL
        AND fetched > 0 AND 3 * vectorized >= 2 * fetched
),
-- Whole thousandths add up to the same in any order, so every engine rounds alike.
totals AS (
    SELECT
        query,
        count(*) AS searches,
        round(avg(round(1000 * mean_authoritative_weight))) / 1000 AS mean_weight,
        round(avg(round(1000 * vendor_dominance_ratio))) / 1000 AS vendor_ratio
    FROM searches
    GROUP BY query
)
SELECT *
FROM totals
WHERE mean_weight < 0.4e0
ORDER BY searches DESC, mean_weight, query
LIMIT 200
