-- Low-confidence verdicts
WITH unsure AS (
    SELECT DISTINCT id, domain, url_hash, tier, model, confidence
    FROM observations
    WHERE dt >= ? AND kind = 'result'
        AND decided_by IN ('llm', 'cache', 'embedded') AND confidence < 0.6e0
)
SELECT
    domain,
    tier,
    model,
    count(*) AS verdicts,
    count(DISTINCT url_hash) AS pages,
    min(confidence) AS lowest_confidence
FROM unsure
GROUP BY domain, tier, model
ORDER BY verdicts DESC, lowest_confidence, domain, tier, model
LIMIT 200
