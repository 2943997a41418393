-- Drift: domains whose usual tier changed
-- A spell is one day under one model and prompt. Each row is a change between two spells.
-- Counting distinct pages also counts a record that was delivered twice once.
WITH verdicts AS (
    SELECT
        domain, substr(ts, 1, 10) AS day, model, coalesce(prompt_version, '') AS prompt, tier,
        -- The cascade's two judges see different pages, so each is compared with itself.
        judge = 'cascade' AND decided_by = 'embedded' AS first_in_cascade,
        count(DISTINCT url_hash) AS pages, min(ts) AS began
    FROM observations
    WHERE dt >= ? AND kind = 'result'
        AND decided_by IN ('llm', 'cache', 'embedded') AND tier <> 'unknown'
    GROUP BY 1, 2, 3, 4, 5, 6
),
spells AS (
    SELECT
        domain, day, model, prompt, first_in_cascade, min(began) AS began, max(pages) AS pages,
        -- The commonest tier; of two that tie, the later in the alphabet.
        substr(max(lpad(CAST(pages AS varchar), 12, '0') || tier), 13) AS tier
    FROM verdicts
    GROUP BY domain, day, model, prompt, first_in_cascade
),
-- The same order is written four times, because Athena documents no way to name it.
steps AS (
    SELECT
        *,
        lag(tier) OVER (
            PARTITION BY domain, first_in_cascade ORDER BY began, model, prompt
        ) AS tier_before,
        lag(pages) OVER (
            PARTITION BY domain, first_in_cascade ORDER BY began, model, prompt
        ) AS pages_before,
        lag(model) OVER (
            PARTITION BY domain, first_in_cascade ORDER BY began, model, prompt
        ) AS model_before,
        lag(prompt) OVER (
            PARTITION BY domain, first_in_cascade ORDER BY began, model, prompt
        ) AS prompt_before
    FROM spells
)
SELECT
    domain,
    day,
    tier_before,
    tier AS tier_after,
    CASE
        WHEN model <> model_before THEN 'model'
        WHEN prompt <> prompt_before THEN 'prompt'
        ELSE 'time'
    END AS changed_with,
    pages_before,
    pages AS pages_after
FROM steps
WHERE tier <> tier_before
ORDER BY least(pages, pages_before) DESC, day DESC, domain, began, model, prompt
LIMIT 200
