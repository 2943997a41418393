-- Judge health, cache hit rate, latency and tokens
-- The percentiles are exact, because approx_percentile differs between engines.
WITH searches AS (
    SELECT DISTINCT
        id, substr(ts, 1, 10) AS day, judge, model, fetched, preset_hits, llm_calls, llm_ok,
        cache_hits - preset_hits AS cache_hits, -- the log's cache_hits includes presets
        llm_timeouts, llm_input_tokens, llm_output_tokens, elapsed_ms
    FROM observations
    WHERE dt >= ? AND kind = 'search'
),
timed AS (
    SELECT *, cume_dist() OVER (PARTITION BY day, judge, model ORDER BY elapsed_ms) AS quantile
    FROM searches
)
SELECT
    day,
    judge,
    model,
    count(*) AS searches,
    sum(preset_hits) AS preset_hits,
    sum(cache_hits) AS cache_hits,
    round(1e0 * sum(cache_hits) / nullif(sum(fetched - preset_hits), 0), 3) AS hit_rate,
    sum(llm_calls) AS llm_calls,
    sum(llm_calls - llm_ok) AS llm_failures,
    sum(llm_timeouts) AS timeouts,
    min(CASE WHEN quantile >= 0.5e0 THEN elapsed_ms END) AS p50_ms,
    min(CASE WHEN quantile >= 0.95e0 THEN elapsed_ms END) AS p95_ms,
    sum(llm_input_tokens) AS input_tokens,
    sum(llm_output_tokens) AS output_tokens
FROM timed
GROUP BY day, judge, model
ORDER BY day DESC, judge, model
