-- Estimated dollars by day and caller
-- prices.py adds the dollars. A search that was logged with no engine was Brave's.
WITH searches AS (
    SELECT DISTINCT
        id, substr(ts, 1, 10) AS day, caller, operation, llm_input_tokens, llm_output_tokens,
        coalesce(engine_calls, CASE WHEN operation <> 'search' OR reused THEN 0 ELSE 1 END) AS calls,
        CASE WHEN operation = 'search' THEN coalesce(engine, 'brave') END AS engine
    FROM observations
    WHERE dt >= ? AND kind = 'search'
)
SELECT
    day,
    caller,
    engine,
    count_if(operation = 'search') AS searches,
    sum(calls) AS engine_calls,
    coalesce(sum(llm_input_tokens), 0) AS input_tokens,
    coalesce(sum(llm_output_tokens), 0) AS output_tokens
FROM searches
GROUP BY day, caller, engine
ORDER BY day DESC, caller, engine
