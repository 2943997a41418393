-- Use per caller
WITH searches AS (
    SELECT DISTINCT id, ts, caller, operation, fetched, llm_calls, llm_input_tokens, llm_output_tokens
    FROM observations
    WHERE dt >= ? AND kind = 'search'
)
SELECT
    caller,
    count_if(operation = 'search') AS searches,
    count_if(operation = 'classify') AS classify_calls,
    sum(fetched) AS results,
    sum(llm_calls) AS llm_calls,
    sum(llm_input_tokens + llm_output_tokens) AS tokens,
    substr(max(ts), 1, 10) AS last_seen
FROM searches
GROUP BY caller
ORDER BY count(*) DESC, caller
